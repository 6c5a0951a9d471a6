//! Looks a record's rows over for faults, and for signs that a column isn't what it was passed as.

use super::rows::{Event, Fault, Rows, Tally, Visit};
use super::unobserved::{gap_between_sessions, GapSizes, Suspicion};

/// Chance ties don't repeat this many different times in a row equally often.
const SURE_REPEATS: usize = 30;
/// Fewer are enough if they make up the whole record.
const LEAST_REPEATS: usize = 8;

/// Counts that are judged for the whole table, as one short record could mislead.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub tally: Tally,
    pub intervals: usize,
    /// The events that began at the same time as the one before.
    pub ties: usize,
    /// The shortest step between two different times.
    pub least_step: f64,
    /// How often an interval was longer, and shorter, than the one before.
    pub rises: usize,
    pub falls: usize,
    /// A gap that seems to lie between two sessions.
    pub suspicion: Option<Suspicion>,
}

/// The running counts of one pass through a record's intervals.
#[derive(Clone, Copy, Default)]
struct Pass {
    intervals: usize,
    ties: usize,
    rises: usize,
    falls: usize,
    least_step: f64,
    last_start: f64,
    last_step: f64,
    last_gap: f64,
    sizes: GapSizes,
    /// This counts the latest steps in a row among which no two neighbours were both untied. A log
    /// that was read twice makes a long run of them.
    tied_run: usize,
    longest_tied_run: usize,
}

impl Pass {
    #[inline(always)]
    fn add(&mut self, Event { start, interval, .. }: Event) {
        let step = start - std::mem::replace(&mut self.last_start, start);
        let Some(gap) = interval else { return };
        self.intervals += 1;
        self.ties += usize::from(step == 0.0);
        self.rises += usize::from(gap > self.last_gap);
        self.falls += usize::from(gap < self.last_gap);
        if (step > 0.0) & (step < self.least_step) {
            self.least_step = step;
        }
        self.sizes.add(gap);
        self.tied_run = (self.tied_run + 1) * usize::from((step == 0.0) | (self.last_step == 0.0));
        self.longest_tied_run = self.longest_tied_run.max(self.tied_run);
        (self.last_step, self.last_gap) = (step, gap);
    }
}

pub fn check(rows: Rows) -> Result<Survey, Fault> {
    let mut pass = Pass { least_step: f64::INFINITY, last_gap: f64::NAN, ..Pass::default() };
    let tally = rows.try_walk(
        #[inline(always)]
        |visit| {
            if let Visit::Event(event) = visit {
                pass.add(event)
            }
        },
    )?;
    // Without a long tied run the log can't be repeated, so most records need no second pass.
    let least_run = pass.intervals.clamp(LEAST_REPEATS, SURE_REPEATS);
    if let Some(row) = (pass.longest_tied_run >= least_run).then(|| first_repeated(rows)).flatten()
    {
        return Err(Fault::Repeated { row });
    }
    let Pass { intervals, ties, least_step, rises, falls, sizes, .. } = pass;
    let suspicion = gap_between_sessions(rows, sizes);
    Ok(Survey { tally, intervals, ties, least_step, rises, falls, suspicion })
}

/// Events that share a time.
struct Tied {
    row: usize,
    start: f64,
    count: usize,
}

/// The row at which a log starts to hold each event two or more times.
fn first_repeated(rows: Rows) -> Option<usize> {
    let (mut streak, mut tied) = (Streak::default(), None::<Tied>);
    let mut found = None;
    rows.walk(|event| match &mut tied {
        Some(tied) if event.interval.is_some() && event.start == tied.start => tied.count += 1,
        _ => {
            let next = Tied { row: event.row, start: event.start, count: 1 };
            found = found.or(tied.replace(next).and_then(|done| streak.add(&done)));
        }
    });
    let at_end = tied.and_then(|done| streak.add(&done));
    let is_whole = streak.restarts == 1 && streak.length >= LEAST_REPEATS;
    found.or(at_end).or(is_whole.then_some(streak.first_row))
}

/// Successive times at which the number of events is a multiple of `copies`.
#[derive(Default)]
struct Streak {
    first_row: usize,
    copies: usize,
    length: usize,
    restarts: usize,
    last_start: f64,
    last_step: f64,
}

impl Streak {
    /// Gives the streak's first row once it is too long for chance.
    fn add(&mut self, tied: &Tied) -> Option<usize> {
        if self.copies < 2 || tied.count % self.copies != 0 {
            (self.first_row, self.copies) = (tied.row, tied.count);
            (self.length, self.restarts) = (0, self.restarts + 1);
        }
        let step = tied.start - self.last_start;
        // A steady rhythm on a coarse clock puts as many events in every tick, so even steps don't count.
        self.length += usize::from(self.copies > 1 && (step - self.last_step).abs() > 1e-3 * step);
        (self.last_start, self.last_step) = (tied.start, step);
        (self.length >= SURE_REPEATS).then_some(self.first_row)
    }
}
