//! Fits the models of bisection, time-left and interference to counted choices, and evaluates their
//! curves.

use boutwise_core::report::Report;
use boutwise_core::timing::{
    self, Bisection, Cell, ChoiceState, DecisionRule, Descriptive, Encoding, Entry, Interference,
    Lapses, Link, Memory, Model, Observer, Scale, Schedules, TimeLeft, Wanted, Weights,
};
use boutwise_core::{interrupt, parallel};
use extendr_api::prelude::*;

use crate::batch::{Batch, Empty};
use crate::fields::{recycled, Fields};
use crate::records::Records;
use crate::reports;
use crate::table::{doubles, Column, Table};

/// Rows of one piece share the work of equal times. Larger pieces would outgrow the cache.
const ROWS_PER_PIECE: usize = 8192;

/// Reads the encoding from the start of a model's name, such as "log_cognitive".
pub fn encoding(name: &str) -> Encoding {
    if name.starts_with("linear") {
        Encoding::Linear
    } else {
        Encoding::Log
    }
}

fn descriptive(name: &str) -> Option<Descriptive> {
    match name {
        "logistic" => Some(Descriptive(Scale::Linear, Link::Logistic)),
        "probit" => Some(Descriptive(Scale::Linear, Link::Probit)),
        "log_logistic" => Some(Descriptive(Scale::Log, Link::Logistic)),
        "log_probit" => Some(Descriptive(Scale::Log, Link::Probit)),
        "reciprocal_probit" => Some(Descriptive(Scale::Reciprocal, Link::Probit)),
        _ => None,
    }
}

fn lapses(name: &str) -> Lapses {
    match name {
        "equal" => Lapses::Equal,
        "separate" => Lapses::Separate,
        "guessing" => Lapses::Guessing,
        _ => Lapses::None,
    }
}

/// Columns that describe rows of choices. They are recycled, and an absent one is zero.
pub struct Rows<'a>([&'a [f64]; 5]);

impl Rows<'_> {
    pub fn new(rows: &Fields) -> Self {
        let column = |name| rows.slice(name).unwrap_or(&[0.0][..]);
        Rows(["time", "first", "second", "yes", "trials"].map(column))
    }

    #[inline(always)]
    fn cell(&self, row: usize) -> Cell {
        let [time, first, second, yes, trials] =
            std::array::from_fn(|at| recycled(self.0[at], row));
        Cell { setting: [first, second], time, yes, trials }
    }

    pub fn count(&self) -> usize {
        self.0[0].len()
    }

    pub fn tally(&self, records: &Records, record: usize) -> Vec<Cell> {
        timing::tally(records.rows(record).map(|row| self.cell(row)))
    }
}

/// A task and its models, from the list that R's `choice_task()` makes.
struct Task {
    name: String,
    models: Vec<String>,
    memory: Memory,
    bias: Option<f64>,
    schedules: Schedules,
}

impl Task {
    fn new(task: &Fields) -> Self {
        let memory = match task.number_unless("memory_noise", &["equal", "free"]) {
            Some(value) => Memory::Fixed(value),
            None if task.text("memory_noise") == "equal" => Memory::Equal,
            None => Memory::Free,
        };
        let mut schedules = Schedules::default();
        for schedule in Fields::each(&task.list("schedules")) {
            let pairs = schedule.doubles("time").iter().zip(schedule.doubles("probability"));
            let entries = pairs.map(|(&time, &probability)| Entry { time, probability });
            let setting = ["total", "standard"].map(|name| schedule.doubles(name)[0]);
            schedules.insert(setting, entries.collect());
        }
        let (name, models) = (task.text("name").into(), task.texts("models"));
        Task { name, models, memory, bias: task.number_unless("bias", &["free"]), schedules }
    }

    fn model(&self, index: usize) -> Box<dyn Model + '_> {
        let name = self.models[index].as_str();
        let rule = if name.ends_with("cognitive") {
            DecisionRule::Cognitive
        } else {
            DecisionRule::Associative
        };
        let observer =
            Observer { encoding: encoding(name), rule, memory: self.memory, bias: self.bias };
        match (self.name.as_str(), descriptive(name)) {
            ("interference", _) => Box::new(Interference),
            ("time_left", _) => Box::new(TimeLeft { observer, schedules: &self.schedules }),
            (_, Some(curve)) => Box::new(curve),
            _ => Box::new(Bisection(observer)),
        }
    }

    /// Guesses the microseconds per row. Curves that integrate over memories or entries are slow.
    fn cost(&self) -> f64 {
        let integrates = self.name == "time_left" || self.memory != Memory::Fixed(0.0);
        if integrates {
            500.0
        } else {
            0.5
        }
    }
}

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "n_trials", "pse", "pse_se", "jnd", "jnd_se", "weber_fraction", "weber_fraction_se",
    "indifference", "indifference_se", "intercept", "intercept_se", "slope", "slope_se",
    "noise", "noise_se", "memory_noise", "memory_noise_se", "bias", "bias_se", "guess", "guess_se",
    "lapse", "lapse_se", "lapse_low", "lapse_low_se", "lapse_high", "lapse_high_se",
    "deviance", "df.residual",
];

/// Fits each model to each record. It gives the `wanted` estimates and the cells that were fitted.
/// Rows without a setting get their record's shortest and longest times, which anchor a bisection.
#[extendr]
fn rs_fit_choices(
    records: Records,
    rows: Fields,
    task: Fields,
    wanted: Vec<String>,
    batch: Batch,
) -> Nullable<List> {
    let lapses = lapses(task.text("lapses"));
    let weights = if task.text("weights") == "equal" { Weights::Equal } else { Weights::Trials };
    let anchors_are_ends = rows.slice::<f64>("first").map_or(true, <[f64]>::is_empty);
    let (rows, task) = (Rows::new(&rows), Task::new(&task));
    let work =
        (30 * records.count() + rows.count()) as f64 * task.cost() * task.models.len() as f64;
    let fitted = batch.map(records.count(), work, |record| {
        let mut cells = rows.tally(&records, record);
        if let (true, [shortest, .., longest]) = (anchors_are_ends, &cells[..]) {
            let anchors = [shortest.time, longest.time];
            cells.iter_mut().for_each(|cell| cell.setting = anchors);
        }
        let fit = |model| timing::fit(&*task.model(model), &cells, lapses, weights);
        ((0..task.models.len()).map(fit).collect::<Vec<Report>>(), cells)
    });
    let columns = wanted.iter().filter_map(|name| COLUMNS.iter().find(|column| *column == name));
    let columns: Vec<&str> = columns.copied().collect();
    fitted.and_then(|fitted| fits_to_r(fitted, &columns, &batch)).into()
}

/// Chooses the best of the descriptive `models` and kinds of `lapse`, and gives their positions
/// from 1.
#[extendr]
fn rs_choose_curve(
    records: Records,
    rows: Fields,
    models: Vec<String>,
    lapse: Vec<String>,
    batch: Batch,
) -> Nullable<Integers> {
    let rows = Rows::new(&rows);
    let curves: Vec<Descriptive> = models.iter().filter_map(|name| descriptive(name)).collect();
    let kinds: Vec<Lapses> = lapse.iter().map(|name| lapses(name)).collect();
    let choose = || {
        let cells = parallel::map(records.count(), |record| rows.tally(&records, record));
        timing::choose_curve(&cells, &curves, &kinds)
    };
    let chosen = batch.run((200 * records.count() + rows.count()) as f64, choose);
    chosen.map(|chosen| Integers::from_values(chosen.map(|index| index as i32 + 1))).into()
}

/// Finds the limits of each term in `wanted$name`, for each record under each of the task's models.
/// `fitted` says which of those fits have estimates.
#[extendr]
fn rs_choice_limits(
    records: Records,
    cells: Fields,
    task: Fields,
    fitted: &[i32],
    wanted: Fields,
    batch: Batch,
) -> Nullable<List> {
    let (lapses, z) = (lapses(task.text("lapses")), wanted.doubles("z")[0]);
    let (names, scales) = (wanted.texts("name"), wanted.texts("scale"));
    let wanted = names.iter().zip(&scales);
    let wanted: Vec<Wanted> =
        wanted.map(|(name, scale)| Wanted { name, is_positive: scale == "log" }).collect();
    let (cells, task) = (Rows::new(&cells), Task::new(&task));
    let job = |row: usize| {
        if fitted[row] == 0 {
            return vec![[f64::NAN; 2]; wanted.len()];
        }
        let (record, model) = (row / task.models.len(), row % task.models.len());
        timing::limits(&*task.model(model), &cells.tally(&records, record), lapses, &wanted, z)
    };
    let work = 100.0 * (wanted.len() * cells.count()) as f64 * task.cost();
    batch.map_to_rows(fitted.len(), work, ["low", "high"].map(Column::Double), job).into()
}

pub fn fits_to_r(
    fitted: Vec<(Vec<Report>, Vec<Cell>)>,
    estimates: &[&'static str],
    batch: &Batch,
) -> Option<List> {
    let (reports, cells): (Vec<_>, Vec<_>) = fitted.into_iter().unzip();
    let columns = ["time", "first", "second", "yes", "trials"].map(Column::Double);
    let cells = batch.stack(&cells, Empty::NoRows, columns, |cell: &Cell| {
        [cell.time, cell.setting[0], cell.setting[1], cell.yes, cell.trials]
    })?;
    Some(list!(
        reports = reports::to_r(&reports::flattened(reports), estimates, batch)?,
        cells = cells
    ))
}

/// Gives the probability of the choice in each row, and the time at which its curve passes one
/// half.
///
/// Every record has the same number of consecutive states, one for each curve. The result has
/// all rows on their first curves, then on their second. `models` is each state's, counted from 1.
#[extendr]
fn rs_choice_curves(
    task: Fields,
    states: Fields,
    models: &[i32],
    records: Records,
    rows: Fields,
    batch: Batch,
) -> Nullable<List> {
    let (task, states, rows) = (Task::new(&task), reports::states(&states), Rows::new(&rows));
    let repeats = states.len() / records.count().max(1);
    let table = Table::new(repeats * rows.count(), ["probability", "midpoint"].map(Column::Double));
    let evaluate = |record: usize, piece: &[usize]| {
        let distinct =
            timing::tally(piece.iter().map(|&row| Cell { trials: 1.0, ..rows.cell(row) }));
        for repeat in 0..repeats {
            let curve = record * repeats + repeat;
            let state = states[curve].try_into().map(ChoiceState);
            let model = task.model(models[curve] as usize - 1);
            let values =
                state.map_or(Vec::new(), |state| timing::on_curves(state, &*model, &distinct));
            for &row in piece {
                let found = timing::position(&distinct, &rows.cell(row));
                let values = found.and_then(|at| values.get(at)).unwrap_or(&[f64::NAN; 2]);
                table.set(repeat * rows.count() + row, *values);
            }
        }
    };
    let job = |record: usize| {
        let own: Vec<usize> = records.rows(record).collect();
        let pieces = own.chunks(ROWS_PER_PIECE).take_while(|_| !interrupt::requested());
        pieces.for_each(|piece| evaluate(record, piece));
    };
    let work = (20 * states.len() + table.rows()) as f64 * task.cost();
    batch.map(records.count(), work, job).map(|_| table.into_list()).into()
}

#[extendr]
fn rs_reward_bias(settings: Fields) -> Doubles {
    let [p_short, short, long, alpha, beta] =
        ["p_short", "reward_short", "reward_long", "alpha", "beta"]
            .map(|name| settings.doubles(name));
    let bias = |i: usize| timing::reward_bias(p_short[i], [short[i], long[i]], alpha[i], beta[i]);
    doubles((0..p_short.len()).map(bias))
}

extendr_module! {
    mod choices;
    fn rs_fit_choices;
    fn rs_choose_curve;
    fn rs_choice_limits;
    fn rs_choice_curves;
    fn rs_reward_bias;
}
