//! From one record's rows to its observed time bins.

use crate::interrupt;
use crate::sorting::quantile;

/// Loggers stamp their bins a little early or late, by up to this share of a bin.
const JITTER: f64 = 0.05;
/// So many equal gaps in a row are no missing bins: the logger was set to wider ones.
const GAPS_OF_A_NEW_WIDTH: usize = 10;

/// One record's columns. Missing numbers are NaN.
#[derive(Clone, Copy, Default)]
pub struct BinRows<'a> {
    pub starts: &'a [f64],
    pub ends: Option<&'a [f64]>,
    pub counts: &'a [f64],
    /// Seconds, or `None` to find it from the times.
    pub width: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountBin {
    pub row: usize,
    pub start: f64,
    pub end: f64,
    pub count: f64,
    /// How many bins weren't observed between the previous one and this.
    pub skipped: usize,
}

/// The bins that have a time and a count.
#[derive(Clone, Debug, Default)]
pub struct CountBins {
    /// NaN if a lone row doesn't show it.
    pub width: f64,
    pub observed: Vec<CountBin>,
}

/// A row whose time doesn't fit with that of the `previous` one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BinFault {
    pub kind: FaultKind,
    pub row: usize,
    pub previous: usize,
    pub width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    Backwards,
    Repeated,
    Uneven,
    /// The row's own end isn't a bin's width after its start.
    WrongEnd,
}

impl BinRows<'_> {
    pub fn bins(&self) -> Result<CountBins, BinFault> {
        let timed: Vec<usize> =
            (0..self.starts.len()).filter(|&row| !self.starts[row].is_nan()).collect();
        let gaps: Vec<f64> =
            timed.windows(2).map(|pair| self.starts[pair[1]] - self.starts[pair[0]]).collect();
        let width = self.width.unwrap_or_else(|| self.usual_width(&timed, &gaps));
        let fault =
            |kind, gap: usize| BinFault { kind, row: timed[gap + 1], previous: timed[gap], width };
        if let Some(index) = gaps.iter().position(|&gap| gap <= 0.0) {
            let kind = if gaps[index] < 0.0 { FaultKind::Backwards } else { FaultKind::Repeated };
            return Err(fault(kind, index));
        }

        let mut observed = Vec::with_capacity(timed.len());
        let (mut skipped, mut last_steps, mut equal_gaps) = (0, 1, 0);
        for (index, &row) in timed.iter().enumerate().take_while(|_| !interrupt::requested()) {
            let (start, count) = (self.starts[row], self.counts[row]);
            let gap = gaps.get(index).copied().unwrap_or(width);
            let may_be_short = index == 0 || index + 1 >= gaps.len();
            let steps =
                if gaps.is_empty() { Some(1) } else { whole_bins(gap / width, may_be_short) };
            let steps = steps.ok_or_else(|| fault(FaultKind::Uneven, index))?;
            equal_gaps = if steps > 1 && steps == last_steps { equal_gaps + 1 } else { 1 };
            if equal_gaps == GAPS_OF_A_NEW_WIDTH && self.width.is_none() && self.ends.is_none() {
                return Err(fault(FaultKind::Uneven, index + 1 - GAPS_OF_A_NEW_WIDTH));
            }
            last_steps = steps;

            let mut end = start + width;
            if let Some(given) = self.ends.map(|ends| ends[row]).filter(|end| !end.is_nan()) {
                if given <= start || whole_bins((given - start) / width, may_be_short) != Some(1) {
                    return Err(BinFault { kind: FaultKind::WrongEnd, row, previous: row, width });
                }
                end = given;
            }
            // Neighbours share an edge exactly, so that their time adds up.
            if steps == 1 && index < gaps.len() {
                end = self.starts[timed[index + 1]];
            }
            if count.is_nan() {
                skipped += steps;
            } else {
                observed.push(CountBin { row, start, end, count, skipped });
                skipped = steps - 1;
            }
        }
        Ok(CountBins { width, observed })
    }

    /// The median length, without the first and the last, which may be short.
    fn usual_width(&self, timed: &[usize], gaps: &[f64]) -> f64 {
        let mut lengths: Vec<f64> = match self.ends {
            Some(ends) => timed.iter().map(|&row| ends[row] - self.starts[row]).collect(),
            None => gaps.to_vec(),
        };
        lengths.retain(|&length| length > 0.0);
        match &mut lengths[..] {
            [_, inner @ .., _] if !inner.is_empty() => {
                // An odd number of lengths has a median that is one of them.
                let odd = inner.len() - 1 + inner.len() % 2;
                quantile(&mut inner[..odd], 0.5)
            }
            few => few.iter().copied().fold(f64::NAN, f64::max),
        }
    }
}

/// The whole number of bins that `bins` stands for, if there is one.
fn whole_bins(bins: f64, may_be_short: bool) -> Option<usize> {
    let whole = bins.round().max(1.0);
    ((bins - whole).abs() <= JITTER || (may_be_short && bins < 1.0)).then_some(whole as usize)
}

impl CountBins {
    pub fn events(&self) -> f64 {
        self.observed.iter().map(|bin| bin.count).sum()
    }

    /// The seconds observed.
    pub fn time(&self) -> f64 {
        self.observed.iter().map(|bin| bin.end - bin.start).sum()
    }

    /// How many bins are missing between the first observed one and the last.
    pub fn missing(&self) -> usize {
        self.observed.iter().skip(1).map(|bin| bin.skipped).sum()
    }
}
