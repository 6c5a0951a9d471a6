//! Does the arithmetic of inner loops on eight numbers at once.
//!
//! The lanes are plain arrays that the compiler vectorises. Their number is fixed and nothing is
//! fused, so every processor gives the same bits.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

pub const WIDTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f64; WIDTH]);

/// Runs `kernel` with the widest vectors that this processor has.
///
/// Only inlined code is compiled for them, so mark the closure and all that it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just reported AVX2.
            return unsafe { with_avx2(kernel) };
        }
    }
    kernel()
}

/// Replaces `values` by `f` of them. Mark `f` `#[inline(always)]`.
#[inline(always)]
pub fn map_all(mut values: Vec<f64>, f: impl Fn(Lanes) -> Lanes) -> Vec<f64> {
    vectorised(
        #[inline(always)]
        || {
            for chunk in values.chunks_mut(WIDTH).take_while(|_| !crate::interrupt::requested()) {
                let mapped = f(Lanes::load(chunk, chunk[0])).0;
                chunk.iter_mut().zip(mapped).for_each(|(value, mapped)| *value = mapped);
            }
        },
    );
    values
}

/// Takes the natural logarithm of each of many positive, normal numbers.
pub fn logs(values: Vec<f64>) -> Vec<f64> {
    map_all(
        values,
        #[inline(always)]
        |values| values.ln(),
    )
}

/// Raises e to each of many numbers, as [`Lanes::exp`] does.
pub fn exps(values: Vec<f64>) -> Vec<f64> {
    map_all(
        values,
        #[inline(always)]
        |values| values.exp(),
    )
}

// These two add up to ln 2. The first has trailing zero bits, so its multiples are exact.
const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
// Adding 1.5·2⁵² rounds to a whole number and leaves it in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

impl Lanes {
    pub const ZERO: Lanes = Lanes::splat(0.0);

    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Lanes([value; WIDTH])
    }

    /// Loads up to `WIDTH` values, and puts `padding` in the lanes left over.
    #[inline(always)]
    pub fn load(values: &[f64], padding: f64) -> Self {
        match values.try_into() {
            Ok(full) => Lanes(full),
            Err(_) => {
                let mut lanes = [padding; WIDTH];
                lanes[..values.len()].copy_from_slice(values);
                Lanes(lanes)
            }
        }
    }

    /// Takes a value from each of up to `WIDTH` items. The last fills the lanes left over.
    #[inline(always)]
    pub fn of<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        Lanes(std::array::from_fn(|lane| value(&items[lane.min(items.len() - 1)])))
    }

    #[inline(always)]
    pub fn map(mut self, f: impl Fn(f64) -> f64) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = f(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = f(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// Computes eˣ to about 10⁻¹⁵. It clamps x to ±300, so that products of results stay normal.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.max(Lanes::splat(-300.0)).min(Lanes::splat(300.0));
        let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
        let doublings = rounded - ROUNDER;
        let r = x - doublings * LN_2_HIGH - doublings * LN_2_LOW;
        let r2 = r * r;
        let r4 = r2 * r2;
        // The terms of the Taylor series are grouped to shorten the chain of dependent steps.
        let low = (r + 1.0) + r2 * (r * (1.0 / 6.0) + 0.5);
        let middle = (r * (1.0 / 120.0) + 1.0 / 24.0) + r2 * (r * (1.0 / 5040.0) + 1.0 / 720.0);
        let high = (r * (1.0 / 362_880.0) + 1.0 / 40_320.0)
            + r2 * (r * (1.0 / 39_916_800.0) + 1.0 / 3_628_800.0);
        let series = low + r4 * (middle + r4 * (high + r4 * (1.0 / 479_001_600.0)));
        series * rounded.map(|n| f64::from_bits(n.to_bits().wrapping_add(1023) << 52))
    }

    /// Computes the natural logarithm of positive, normal numbers, to about 10⁻¹⁵.
    #[inline(always)]
    pub fn ln(self) -> Self {
        const ROOT_HALF: u64 = 0x3FE6_A09E_667F_3BCD;
        const ONE: u64 = 0x3FF0_0000_0000_0000;
        const MANTISSA: u64 = (1 << 52) - 1;
        // x = m·2ⁿ with m in [√½, √2), and ln m = 2 atanh((m − 1)/(m + 1)).
        let offset = |x: f64| x.to_bits().wrapping_add(ONE - ROOT_HALF);
        let n = self.map(|x| f64::from_bits((offset(x) >> 52) | ROUNDER.to_bits()))
            - (ROUNDER + 1023.0);
        let m = self.map(|x| f64::from_bits((offset(x) & MANTISSA) + ROOT_HALF));
        let s = (m - 1.0) / (m + 1.0);
        let z = s * s;
        let z2 = z * z;
        let z4 = z2 * z2;
        let low = (z * (2.0 / 3.0) + 2.0) + z2 * (z * (2.0 / 7.0) + 2.0 / 5.0);
        let high = (z * (2.0 / 11.0) + 2.0 / 9.0) + z2 * (z * (2.0 / 15.0) + 2.0 / 13.0);
        n * std::f64::consts::LN_2 + s * (low + z4 * (high + z4 * (2.0 / 17.0)))
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Lanes;
            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                self.zip(other, f64::$method)
            }
        }
        impl $name<f64> for Lanes {
            type Output = Lanes;
            #[inline(always)]
            fn $method(self, other: f64) -> Lanes {
                self.$method(Lanes::splat(other))
            }
        }
        impl $name<Lanes> for f64 {
            type Output = Lanes;
            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                Lanes::splat(self).$method(other)
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Lanes) {
        *self = *self + other;
    }
}

impl Neg for Lanes {
    type Output = Lanes;
    #[inline(always)]
    fn neg(self) -> Lanes {
        self.map(f64::neg)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    fn exponents() -> impl Iterator<Item = f64> {
        (-29_000..29_000).map(|step| f64::from(step) * 0.010_3)
    }

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        for x in exponents() {
            assert!((Lanes::splat(x).exp().0[0] / x.exp() - 1.0).abs() < 2e-15, "exp {x}");
            let y = x.exp();
            let error = (Lanes::splat(y).ln().0[0] - y.ln()).abs();
            assert!(error < 2e-15 * x.abs().max(1.0), "ln {y}");
        }
    }

    #[test]
    fn vector_and_scalar_paths_give_the_same_bits() {
        for x in exponents() {
            let input = black_box(Lanes(std::array::from_fn(|lane| x / (lane + 1) as f64)));
            let vector = vectorised(
                #[inline(always)]
                || (input.exp() + 1.0).ln().sum(),
            );
            assert_eq!(vector, (black_box(input).exp() + 1.0).ln().sum());
        }
    }
}
