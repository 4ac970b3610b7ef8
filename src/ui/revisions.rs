//! Comparing the plan with an earlier one, and correcting what has sailed.

use std::sync::Arc;

use super::dialogs::Question;
use super::{App, dialogs};
use crate::model::{Leg, Plan, PortIndex};
use crate::wording::counted;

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

    /// What has sailed is a record, which a slip of the finger must not change.
    pub(super) fn return_to_quay(&mut self) {
        let (plan, selected) = (self.editor.plan(), &self.editor.selection().units);
        match selected
            .iter()
            .filter(|own| plan.has_sailed(self.editor.committed().profiles()[own.unit.lot].legs))
            .count()
        {
            0 => self.editor.return_to_quay(),
            sailed => {
                let text = format!(
                    "The selection has {} that the ship has sailed with. Take off only what was never loaded.",
                    counted(sailed, "unit")
                );
                self.ask(
                    Question::new("Correct the record?", text)
                        .answer("Take them off", |app| app.editor.return_to_quay()),
                );
            }
        }
    }

    /// The one whose departure is on show, or else the next that the ship calls at.
    pub(super) fn port_in_mind(&self) -> PortIndex {
        let plan = self.editor.plan();
        let next = plan.sailed.map_or(0, |port| port.0 + 1).min(plan.ports.len().saturating_sub(1));
        self.editor.filter().leg.and_then(Leg::origin).unwrap_or(PortIndex(next))
    }
}
