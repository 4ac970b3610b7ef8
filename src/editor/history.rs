use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::model::{Patch, Plan, UnitSet};

const MOST_STEPS: usize = 2_000;

/// Names one state of one plan. Undo returns to an earlier revision, which is how the unsaved mark goes away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Default for Revision {
    /// One that has never been used, also by another plan: a job's late answer cannot be taken for the wrong one.
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

struct Step {
    name: String,
    /// Leads to `revision`.
    patch: Patch,
    revision: Revision,
}

#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    revision: Revision,
    in_run: bool,
}

pub(super) struct Travelled {
    pub plan: Plan,
    pub name: String,
    /// The units that it moved or brought back.
    pub touched: UnitSet,
}

impl History {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn record(&mut self, name: &str, before: &Plan, after: &Plan, joins_run: bool) {
        let run = self.undo.pop_back_if(|_| joins_run && self.in_run);
        self.undo.push_back(match run {
            Some(run) => Step { patch: Patch::between(after, &run.patch.apply(before)), ..run },
            None => Step { name: name.into(), patch: Patch::between(after, before), revision: self.revision },
        });
        if self.undo.len() > MOST_STEPS {
            self.undo.pop_front();
        }
        self.redo.clear();
        (self.revision, self.in_run) = (Revision::default(), joins_run);
    }

    pub fn end_run(&mut self) {
        self.in_run = false;
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.undo.back().map(|step| step.name.as_str())
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.redo.back().map(|step| step.name.as_str())
    }

    pub fn undo(&mut self, now: &Plan) -> Option<Travelled> {
        let step = self.undo.pop_back()?;
        let (travelled, back) = self.take(step, now);
        self.redo.push_back(back);
        Some(travelled)
    }

    pub fn redo(&mut self, now: &Plan) -> Option<Travelled> {
        let step = self.redo.pop_back()?;
        let (travelled, back) = self.take(step, now);
        self.undo.push_back(back);
        Some(travelled)
    }

    /// Takes a step, and gives the one that leads back.
    fn take(&mut self, step: Step, now: &Plan) -> (Travelled, Step) {
        let plan = step.patch.apply(now);
        let back = Step { name: step.name.clone(), patch: Patch::between(&plan, now), revision: self.revision };
        (self.revision, self.in_run) = (step.revision, false);
        (Travelled { plan, name: step.name, touched: step.patch.placed().collect() }, back)
    }
}
