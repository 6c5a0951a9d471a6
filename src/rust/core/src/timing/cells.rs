//! Counts choices by condition, and computes what those counts show without a model.

/// What a curve depends on besides time: the two anchors, the total and standard delays, or the
/// retention delay and a zero.
pub type TaskSetting = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub setting: TaskSetting,
    pub time: f64,
    pub yes: f64,
    pub trials: f64,
}

impl Cell {
    pub fn no(&self) -> f64 {
        self.trials - self.yes
    }

    /// The log-likelihood leaves out the binomial coefficient, so it is the same for single trials
    /// and for their counts.
    pub fn log_lik(&self, p_yes: f64, p_no: f64) -> f64 {
        let term = |count: f64, p: f64| if count > 0.0 { count * p.ln() } else { 0.0 };
        term(self.yes, p_yes) + term(self.no(), p_no)
    }

    /// Gives the highest log-likelihood that any model can reach in this cell.
    pub fn best_log_lik(&self) -> f64 {
        self.log_lik(self.yes / self.trials, self.no() / self.trials)
    }

    fn absorb(&mut self, other: &Cell) {
        self.yes += other.yes;
        self.trials += other.trials;
    }
}

/// The key by which cells are sorted. No field is negative, so the bits sort in the numbers' order,
/// and faster. Adding 0 turns −0 into 0.
fn key(cell: &Cell) -> (u64, u64, u64) {
    [cell.setting[0], cell.setting[1], cell.time].map(|x| (x + 0.0).to_bits()).into()
}

/// One cell per condition, sorted by setting and time. Rows with a NaN or no trials are left out.
pub fn tally(rows: impl Iterator<Item = Cell>) -> Vec<Cell> {
    /// Rows are matched by linear search up to this many conditions, which is faster than sorting
    /// them.
    const SEARCHED: usize = 32;
    let usable = |row: &Cell| {
        row.trials > 0.0 && !(row.setting[0] + row.setting[1] + row.time + row.yes).is_nan()
    };
    let mut cells: Vec<Cell> = Vec::new();
    rows.filter(usable).for_each(|row| {
        let searched = if cells.len() <= SEARCHED { cells.len() } else { 0 };
        let mut searched = cells[..searched].iter_mut();
        match searched.find(|cell| cell.time == row.time && cell.setting == row.setting) {
            Some(cell) => cell.absorb(&row),
            None => cells.push(row),
        }
    });
    cells.sort_unstable_by_key(key);
    cells.dedup_by(|next, kept| {
        let same = key(next) == key(kept);
        if same {
            kept.absorb(next);
        }
        same
    });
    cells
}

/// Where a row's condition lies among tallied cells.
pub fn position(cells: &[Cell], row: &Cell) -> Option<usize> {
    cells.binary_search_by_key(&key(row), key).ok()
}

pub fn by_setting(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.setting == b.setting)
}

/// Pools all the trials into one cell.
pub fn pooled(cells: &[Cell]) -> Cell {
    let mut all = Cell { setting: [0.0; 2], time: f64::NAN, yes: 0.0, trials: 0.0 };
    cells.iter().for_each(|cell| all.absorb(cell));
    all
}

/// Whether a step, up or down, fits the cells of one setting as well as anything can.
pub fn separated(cells: &[Cell]) -> bool {
    let span = |count: fn(&Cell) -> f64| {
        let present = |cell: &Cell| count(cell) > 0.0;
        cells.iter().position(present).zip(cells.iter().rposition(present))
    };
    let spans = span(|cell| cell.yes).zip(span(Cell::no));
    spans.map_or(true, |(yes, no)| no.1 <= yes.0 || yes.1 <= no.0)
}

/// Gives the time at which a rising step would yield as many choices of each kind as were made. The
/// cells must share one setting.
pub fn balance_time(cells: &[Cell]) -> f64 {
    let mut left = pooled(cells).no();
    let index = cells.iter().position(|cell| {
        left -= cell.trials;
        left < 0.0
    });
    let index = index.unwrap_or(cells.len() - 1);
    let (cell, earlier) = (cells[index], cells[index.saturating_sub(1)]);
    cell.time + 0.5 * (cell.time - earlier.time) * (left / cell.trials).min(0.0)
}
