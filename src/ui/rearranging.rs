//! Commands that move cargo, and take too long for a frame.

use std::sync::Arc;

use super::App;
use super::cached::Same;
use super::jobs::Kind;
use crate::check::{Finding, Inspection};
use crate::editor::{Notice, Revision};
use crate::fill::{StowOptions, mend, move_clear, swap, tidy};
use crate::progress::{Cancelled, Progress};

impl App {
    /// Runs `work` on the plan as it is now. Any edit stops it.
    fn rework<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Inspection, &Progress) -> Result<T, Cancelled> + Send + 'static,
        finish: impl FnOnce(&mut Self, Revision, T) + Send + 'static,
    ) {
        let (start, started_at) = (self.editor.committed().clone(), self.editor.revision());
        self.jobs.start(
            label,
            Kind::Edit(started_at),
            move |progress| work(&start, progress),
            move |app, answer| {
                if let Ok(answer) = answer {
                    finish(app, started_at, answer);
                }
            },
        );
    }

    pub(super) fn move_clear(&mut self) {
        let offenders = self.editor.units_to_clear();
        if offenders.is_empty() {
            return self.tell(Notice::Refused("No selected unit has a finding that a small move could mend.".into()));
        }
        self.rework(
            "Moving clear",
            move |start, progress| move_clear(start, &offenders, progress),
            |app, started_at, cleared| app.editor.accept_cleared(started_at, cleared),
        );
    }

    pub(super) fn mend(&mut self) {
        self.rework(
            "Mending",
            |start, progress| mend(start, &StowOptions::default(), progress),
            |app, started_at, stowage| app.take_stowage("Mend the stow", started_at, &stowage),
        );
    }

    pub(super) fn swap_blocks(&mut self) {
        let Ok(blocks) = self.editor.selected_blocks().try_into() else {
            return self.tell(Notice::Refused(
                "Select two blocks: double-click one, and Shift + double-click the other.".into(),
            ));
        };
        self.rework(
            "Swapping",
            |start, progress| swap(start, blocks, progress),
            |app, started_at, plan| match plan {
                Some(plan) => app.editor.accept_rearranged("Swap", started_at, plan),
                None => app.tell(Notice::Refused(
                    "Nothing was swapped: one block cannot stand, or be driven to, where the other is.".into(),
                )),
            },
        );
    }

    /// The selection's deck, or else the one under the pointer, or in the middle of the view.
    pub(super) fn tidy_deck(&mut self) {
        let at = self.editor.pointer().map_or(self.canvas.camera.visible().centre(), |pointer| pointer.at);
        let deck = self.editor.selection().units.first().map_or(self.editor.layout().spot(at).deck, |own| own.deck);
        self.rework(
            "Tidying",
            move |start, progress| tidy(start, deck, progress),
            |app, started_at, plan| app.editor.accept_rearranged("Tidy the deck", started_at, plan),
        );
    }

    /// Whether there are panels over a height finding, which are empty and would help.
    pub(super) fn can_raise_panels(&self, finding: &Arc<Finding>) -> bool {
        let mut known = self.background.raisable.borrow_mut();
        *known.get((self.editor.revision(), Same(finding.clone())), || {
            matches!(self.editor.with_panels_raised(finding), Some(Ok(_)))
        })
    }
}
