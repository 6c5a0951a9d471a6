//! Splits a session's events into trials, with their latencies, IRTs and response durations.

/// What an event means, as bits: one event may end a trial and start the next.
pub mod role {
    pub const START: i32 = 1;
    pub const RESPONSE: i32 = 2;
    pub const RESPONSE_END: i32 = 4;
    pub const REINFORCER: i32 = 8;
    pub const END: i32 = 16;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Marked,
    /// The record stops during the trial.
    Unfinished,
    /// The next trial started first, so this one's end is unknown.
    Unmarked,
}

/// A wait and the response that ends it. Times count from the trial's start.
#[derive(Clone, Copy, Debug)]
pub struct TrialStep {
    pub trial: u32,
    /// The wait's number in its trial, counted from 1. The first wait is the latency.
    pub number: u32,
    pub onset: f64,
    /// The wait's length, or NaN if it is unknown.
    pub wait: f64,
    /// The response's time, or NaN if the trial ended first, which censors the wait.
    pub time: f64,
    pub duration: f64,
    pub duration_censored: bool,
    pub ending: Ending,
}

/// What all the steps of a trial share.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The position of the event that started the trial.
    pub start_event: usize,
    /// The seconds for which the trial was observed.
    pub duration: f64,
    pub steps: usize,
}

impl TrialStep {
    /// A wait that an instantaneous response ends at `time`.
    pub fn new(trial: u32, number: u32, onset: f64, time: f64) -> Self {
        let (wait, ending) = (time - onset, Ending::Marked);
        TrialStep {
            trial,
            number,
            onset,
            wait,
            time,
            duration: 0.0,
            duration_censored: false,
            ending,
        }
    }

    pub fn censored(self) -> Self {
        TrialStep { time: f64::NAN, duration: f64::NAN, ..self }
    }
}

#[derive(Debug, Default)]
pub struct SplitSession {
    pub steps: Vec<TrialStep>,
    /// The trials that the steps belong to, in turn.
    pub trials: Vec<Extent>,
    /// Reinforcers outside any trial, which suggest lost start markers.
    pub stray_reinforcers: usize,
    /// Trials that hadn't ended when the next began.
    pub unended: usize,
}

impl SplitSession {
    /// Gives back the trial's list of steps, emptied, so that the next trial needn't allocate one.
    fn add(&mut self, trial: TrialDraft, end: f64, ending: Ending) -> Vec<TrialStep> {
        let (start_event, duration) = (trial.start_event, end - trial.start);
        let mut steps = trial.close(end, ending);
        self.trials.push(Extent { start_event, duration, steps: steps.len() });
        self.unended += usize::from(ending == Ending::Unmarked);
        self.steps.append(&mut steps);
        steps
    }
}

/// `events` are ascending times with their roles. `lasting` says whether responses have recorded ends.
pub fn split(mut events: Vec<(f64, i32)>, lasting: bool, warm_up: u32) -> SplitSession {
    let mut session = SplitSession::default();
    let mut open: Option<TrialDraft> = None;
    let (mut count, mut spare) = (0, Vec::new());
    for index in (0..events.len()).take_while(|_| !crate::interrupt::requested()) {
        let (time, roles) = events[index];
        if time.is_nan() {
            continue;
        }
        let is = |role: i32| roles & role != 0;
        match &mut open {
            Some(trial) => {
                if is(role::RESPONSE_END) {
                    trial.release(time);
                }
                let is_earned_later = is(role::REINFORCER)
                    && !trial.is_responding(time)
                    && take_response_at(time, &mut events[index + 1..]);
                if is(role::RESPONSE) || is_earned_later {
                    trial.respond(time, lasting);
                }
            }
            None => {
                session.stray_reinforcers += usize::from(is(role::REINFORCER) && !is(role::START))
            }
        }
        if is(role::REINFORCER | role::END | role::START) {
            let ending =
                if is(role::REINFORCER | role::END) { Ending::Marked } else { Ending::Unmarked };
            if let Some(trial) = open.take().filter(|trial| trial.number > warm_up) {
                spare = session.add(trial, time, ending);
            }
        }
        if is(role::START) {
            count += 1;
            open = Some(TrialDraft {
                number: count,
                start: time,
                start_event: index,
                steps: std::mem::take(&mut spare),
                holding: false,
            });
        }
    }
    // When the reinforcer also starts a trial, the session's last one leaves a trial of no length.
    let last = events.iter().rev().map(|event| event.0).find(|time| !time.is_nan()).unwrap_or(0.0);
    if let Some(trial) = open.filter(|trial| trial.number > warm_up && last > trial.start) {
        session.add(trial, last, Ending::Unfinished);
    }
    session
}

/// Takes a response at `time` out of the `later` events, and says whether there was one. Programs
/// may log a reinforcer before the response that earned it, within one tick.
fn take_response_at(time: f64, later: &mut [(f64, i32)]) -> bool {
    let same_tick =
        later.iter_mut().filter(|event| !event.0.is_nan()).take_while(|event| event.0 == time);
    let mut rest = same_tick.take_while(|event| event.1 & role::REINFORCER == 0);
    let response = rest.find(|event| event.1 & role::RESPONSE != 0);
    response.map(|event| event.1 &= !role::RESPONSE).is_some()
}

struct TrialDraft {
    number: u32,
    start: f64,
    start_event: usize,
    steps: Vec<TrialStep>,
    /// A response has begun and not ended.
    holding: bool,
}

impl TrialDraft {
    fn is_responding(&self, time: f64) -> bool {
        self.holding || self.steps.last().is_some_and(|step| step.time == time - self.start)
    }

    fn wait_until(&self, time: f64) -> TrialStep {
        let onset = self.steps.last().map_or(0.0, |last| last.time + last.duration.max(0.0));
        let mut step =
            TrialStep::new(self.number, self.steps.len() as u32 + 1, onset, time - self.start);
        // If the last response's end was lost, so is the length of this wait.
        step.wait = if self.holding { f64::NAN } else { step.wait.max(0.0) };
        step
    }

    fn respond(&mut self, time: f64, lasting: bool) {
        let duration = if lasting { f64::NAN } else { 0.0 };
        self.steps.push(TrialStep { duration, ..self.wait_until(time) });
        self.holding = lasting;
    }

    fn release(&mut self, time: f64) {
        if let (true, Some(last)) = (std::mem::take(&mut self.holding), self.steps.last_mut()) {
            last.duration = (time - self.start) - last.time;
        }
    }

    fn close(mut self, time: f64, ending: Ending) -> Vec<TrialStep> {
        let unanswered = self.wait_until(time).censored();
        if self.steps.is_empty() || unanswered.wait > 1e-12 * (time - self.start) {
            self.steps.push(unanswered);
        } else if let (true, Some(last)) = (self.holding, self.steps.last_mut()) {
            last.duration = (time - self.start) - last.time;
            last.duration_censored = true;
        }
        for step in &mut self.steps {
            step.ending = ending;
            // The trial's end is unknown, so any wait but a completed latency might run past it.
            if ending == Ending::Unmarked && (step.number > 1 || step.time.is_nan()) {
                step.wait = f64::NAN;
            }
        }
        self.steps
    }
}
