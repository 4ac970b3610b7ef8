//! Comparing the plan with an earlier one, and issuing it.

use std::sync::Arc;

use super::{App, dialogs};
use crate::editor::Notice;
use crate::model::{Leg, Plan, PortIndex};

/// An earlier plan, against which changes are marked on the canvas.
#[derive(Clone)]
pub(super) struct Baseline {
    pub name: String,
    pub plan: Arc<Plan>,
}

impl App {
    pub(super) fn compare_with(&mut self, name: String, plan: Plan) {
        self.background.baseline = Some(Baseline { name, plan: Arc::new(plan) });
        self.background.comparison = None;
        self.ask(dialogs::Changes::default());
    }

    pub(super) fn compare_with_saved(&mut self) {
        if let Some(saved) = self.document.as_ref().map(|document| document.as_saved.clone()) {
            self.compare_with("the last save".into(), saved);
        }
    }

    pub(super) fn issue(&mut self) {
        if self.editor.change("Issue the plan", Plan::issue) {
            let revision = self.editor.plan().revision.clone().unwrap_or_default();
            self.tell(Notice::Done(format!("The plan is now revision {revision}.")));
            self.ask(dialogs::Export::plan(self.editor.filter()));
        }
    }

    /// The one whose departure is on show, or else the next that the ship calls at.
    pub(super) fn port_in_mind(&self) -> PortIndex {
        let plan = self.editor.plan();
        let next = plan.sailed.map_or(0, |port| port.0 + 1).min(plan.ports.len().saturating_sub(1));
        self.editor.filter().leg.and_then(Leg::origin).unwrap_or(PortIndex(next))
    }
}
