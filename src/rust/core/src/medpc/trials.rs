//! Assigns events to trials by the markers among them. Recorded order decides, not time, so an
//! event that shares a tick with a marker stays on the side where it was logged.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// Counted from 1.
    pub number: i32,
    /// The position of the marker that started it.
    pub start: usize,
}

/// Follows one record's rows in order.
#[derive(Default)]
pub struct Tracker {
    open: Option<Trial>,
    pub started: i32,
    /// The starts of the trials that were still open when the next one started.
    pub unended: Vec<usize>,
}

impl Tracker {
    /// A trial includes both its markers. A marker that ends one trial and starts the next
    /// belongs to the next.
    pub fn trial_of(&mut self, position: usize, starts: bool, ends: bool) -> Option<Trial> {
        if starts {
            self.unended.extend(self.open.filter(|_| !ends).map(|trial| trial.start));
            self.started += 1;
            self.open = Some(Trial { number: self.started, start: position });
        } else if ends {
            return self.open.take();
        }
        self.open
    }
}
