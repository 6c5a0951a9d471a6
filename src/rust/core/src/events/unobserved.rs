//! Finds gaps that aren't pauses, because the record doesn't cover them.

use super::rows::Rows;

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
/// An animal that rests by day can be still for about this long, but no longer.
const LEAST_NIGHT: f64 = 12.0 * HOUR;
/// How far from the usual time of day a daily session may begin.
const LATEST_START: f64 = 4.0 * HOUR;
/// A session with fewer events than this could be a single bout.
const LEAST_SESSION_EVENTS: usize = 5;
/// How many times longer than any pause the gaps between sessions must be: if the sessions begin at
/// the same time each day, if they keep to a timer, and if they follow no pattern.
const DAILY_RATIO: f64 = 4.0;
const TIMED_RATIO: f64 = 10.0;
const IRREGULAR_RATIO: f64 = 50.0;
/// Sessions keep to a timer if their gaps and their periods vary by less than this share.
const TIMER_SLACK: f64 = 0.1;
/// Periods must also be so even that fewer than about this share of sparse records match by chance.
const TIMER_CHANCE: f64 = 1e-5;
/// Records take turns only if a turn would fit into less than this share of the others' time.
const MOST_ROOM: f64 = 0.35;
/// Short records can alternate a few times by chance, but not this many.
const SURE_TURNS: usize = 8;

/// The gap that ends at an event.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub row: usize,
    pub from: f64,
    pub to: f64,
}

impl Gap {
    pub fn length(&self) -> f64 {
        self.to - self.from
    }
}

fn gaps(rows: Rows, mut visit: impl FnMut(Gap)) {
    rows.walk(|event| {
        if let Some(gap) = event.interval {
            visit(Gap { row: event.row, from: event.start - gap, to: event.start })
        }
    })
}

/// A record cut at its long gaps.
struct Sessions {
    between: Vec<Gap>,
    starts: Vec<f64>,
    longest_session: f64,
    /// The shortest of the long gaps over the longest of the others.
    ratio: f64,
}

impl Sessions {
    /// `None` unless there are several, of more than a few events each.
    fn new(rows: Rows, least_gap: f64) -> Option<Self> {
        let (mut between, mut starts) = (Vec::<Gap>::new(), Vec::new());
        let (mut longest_other, mut longest_session, mut others) = (0.0_f64, 0.0_f64, 0);
        let mut began = f64::NAN;
        gaps(rows, |gap| {
            if began.is_nan() {
                began = gap.from;
                starts.push(began);
            }
            if gap.length() > least_gap {
                between.push(gap);
                began = gap.to;
                starts.push(began);
            } else {
                (longest_other, others) = (longest_other.max(gap.length()), others + 1);
                longest_session = longest_session.max(gap.to - began);
            }
        });
        let ratio = between.iter().map(Gap::length).reduce(f64::min)? / longest_other;
        let sessions = Sessions { between, starts, longest_session, ratio };
        (others >= LEAST_SESSION_EVENTS * sessions.starts.len()).then_some(sessions)
    }

    fn periods(&self) -> impl Iterator<Item = f64> + '_ {
        self.starts.windows(2).map(|pair| pair[1] - pair[0])
    }

    fn are_days_apart(&self) -> bool {
        let is_daily = |period: f64| (period - (period / DAY).round() * DAY).abs() < LATEST_START;
        let least_ratio = if self.periods().all(is_daily) { DAILY_RATIO } else { IRREGULAR_RATIO };
        // An animal that is active all night and still all day fails this test.
        let is_long = |gap: &Gap| gap.length() > 2.0 * self.longest_session;
        self.ratio > least_ratio && self.between.iter().all(is_long)
    }

    fn keep_to_a_timer(&self) -> bool {
        let spread = |lengths: &mut dyn Iterator<Item = f64>| {
            let (least, most) = lengths.fold((f64::MAX, 0.0_f64), |(a, b), x| (a.min(x), b.max(x)));
            (most - least) / least
        };
        let (periods, count) = (spread(&mut self.periods()), self.between.len() as f64);
        // This bounds the chance that so many exponential pauses lie so close together.
        let chance = (periods / 2.0).powf(count - 1.0);
        self.between.len() >= 3
            && self.ratio > TIMED_RATIO
            && chance < TIMER_CHANCE
            && periods.max(spread(&mut self.between.iter().map(Gap::length))) < TIMER_SLACK
    }
}

/// A gap during which the record was probably not being observed.
#[derive(Clone, Copy, Debug)]
pub struct Suspicion {
    gap: Gap,
    /// This is true if the record has too many such gaps for chance to explain them.
    is_sure: bool,
}

/// Gives the record and the gap of the first suspicion that is sure, or of the first at all if a
/// quarter of those `checked` have one. Chance affects a few records, but a wrong `by` affects many.
pub fn first_confirmed(suspicions: &[(usize, Suspicion)], checked: usize) -> Option<(usize, Gap)> {
    let is_common = 4 * suspicions.len() >= checked;
    let confirmed = suspicions.iter().find(|(_, suspicion)| suspicion.is_sure || is_common);
    confirmed.map(|&(record, suspicion)| (record, suspicion.gap))
}

/// What one pass through a record shows of the sizes of its gaps.
#[derive(Clone, Copy)]
pub(super) struct GapSizes {
    shortest: f64,
    /// This is the longest gap that was at most half as long as some earlier one.
    middling: f64,
    longest: f64,
}

impl Default for GapSizes {
    fn default() -> Self {
        GapSizes { shortest: f64::INFINITY, middling: 0.0, longest: 0.0 }
    }
}

impl GapSizes {
    #[inline(always)]
    pub fn add(&mut self, gap: f64) {
        if gap < self.shortest {
            self.shortest = gap;
        }
        if gap > self.longest {
            self.longest = gap;
        } else if gap > self.middling && 2.0 * gap <= self.longest {
            self.middling = gap;
        }
    }
}

pub(super) fn gap_between_sessions(rows: Rows, sizes: GapSizes) -> Option<Suspicion> {
    let GapSizes { shortest, middling, longest } = sizes;
    // Sessions on a timer need long gaps that dwarf all others. Most records have none, and are
    // spared a second pass.
    let stands_out = longest > TIMED_RATIO * middling.max(shortest);
    let found = if longest > LEAST_NIGHT {
        Sessions::new(rows, LEAST_NIGHT).filter(Sessions::are_days_apart)
    } else if stands_out && longest < DAY / 3.0 && rows.durations.is_none() {
        // Inside marked trials, regular gaps are the schedule's doing.
        Sessions::new(rows, longest / 2.0).filter(Sessions::keep_to_a_timer)
    } else {
        None
    };
    let Sessions { between, .. } = found?;
    Some(Suspicion { gap: between[0], is_sure: between.len() >= 3 })
}

/// A record's gaps, divided by whether its siblings have events in them.
#[derive(Default)]
struct Turns {
    first_filled: Option<Gap>,
    filled: usize,
    filled_time: f64,
    shortest_filled: f64,
    /// The siblings' events in the filled gaps, and the time from the first to the last in each.
    their_events: usize,
    their_time: f64,
    empty: usize,
    empty_time: f64,
    longest_empty: f64,
    /// The record's events that tie with a sibling's.
    ties: usize,
}

impl Turns {
    fn are_apart(&self) -> bool {
        self.longest_empty < self.shortest_filled
    }

    fn add(&mut self, gap: Gap, others: &[f64]) {
        let later = &others[others.partition_point(|&time| time <= gap.from)..];
        let inside = &later[..later.partition_point(|&time| time < gap.to)];
        self.ties += usize::from(later.get(inside.len()) == Some(&gap.to));
        if let (Some(earliest), Some(latest)) = (inside.first(), inside.last()) {
            self.first_filled.get_or_insert(gap);
            self.filled += 1;
            self.filled_time += gap.length();
            self.shortest_filled = self.shortest_filled.min(gap.length());
            self.their_events += inside.len();
            self.their_time += latest - earliest;
        } else {
            self.empty += 1;
            self.empty_time += gap.length();
            self.longest_empty = self.longest_empty.max(gap.length());
        }
    }
}

/// The first gap of a record during which its siblings took their turn, as the dark phase does
/// between two light phases. `others` are their events' times, ascending.
///
/// Records that run side by side also have events in each other's gaps, but in short gaps as well
/// as long ones. Turns fill every one of the longest gaps, and no other.
pub fn gap_filled_by_sibling(rows: Rows, others: &[f64]) -> Option<Suspicion> {
    let mut turns = Turns { shortest_filled: f64::INFINITY, ..Turns::default() };
    gaps(rows, |gap| {
        if turns.are_apart() {
            turns.add(gap, others)
        }
    });
    let are_busy = turns.their_events.min(turns.empty) >= LEAST_SESSION_EVENTS * (turns.filled + 1)
        && turns.their_time > 0.5 * turns.filled_time;
    // On a coarse clock no short gap has room for an event, but side by side many ticks are shared.
    let are_apart = turns.are_apart() && turns.ties <= turns.filled;
    // Brief bouts of independent animals often fail to overlap by chance. With real turns, the
    // siblings' gaps are barely longer than the turns that fill them.
    let turn = turns.empty_time / (turns.filled + 1) as f64;
    let room: f64 = others.windows(2).map(|pair| (pair[1] - pair[0] - turn).max(0.0)).sum();
    let are_tight = room < MOST_ROOM * (others.last()? - others[0]);
    let gap = turns.first_filled.filter(|_| are_apart && are_tight && are_busy)?;
    Some(Suspicion { gap, is_sure: turns.filled >= SURE_TURNS })
}
