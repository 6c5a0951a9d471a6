//! Asks Linux for huge pages behind large vectors, as NumPy does. Touching fresh memory 4 kB at a
//! time otherwise takes longer than most of the work done in it.

use std::alloc::{GlobalAlloc, Layout, System};

/// Smaller blocks hold at most one huge page.
const LEAST_BYTES: usize = 4 << 20;

/// Call it before the block is first written to.
#[inline]
pub fn advise(block: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= LEAST_BYTES && !block.is_null() {
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents, and a refusal is harmless. It covers whole pages,
        // as a mapping that it split in two could no longer grow in place.
        unsafe {
            let before = block as usize % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE);
        }
    }
    block
}

struct Advising;

#[global_allocator]
static ALLOCATOR: Advising = Advising;

// SAFETY: every block is the system allocator's.
unsafe impl GlobalAlloc for Advising {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise(System.alloc(layout), layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise(System.alloc_zeroed(layout), layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        advise(System.realloc(block, layout, bytes), bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        System.dealloc(block, layout)
    }
}
