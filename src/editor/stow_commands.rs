//! Commands on the selection.

use std::sync::Arc;

use super::carry::{free_turn, shifted};
use super::{Arrangement, Editor, Gesture, Repeat, Revision, Tool, contact};
use crate::check::{Finding, name_some};
use crate::fill::{CLEAR_REACH, Cleared, Stowage};
use crate::geometry::Point;
use crate::model::{Limit, Placement, Plan, UnitSet};
use crate::wording::counted;

fn by_deck(units: &[Placement]) -> impl Iterator<Item = &[Placement]> {
    units.chunk_by(|a, b| a.deck == b.deck)
}

fn ids(units: &[Placement]) -> UnitSet {
    units.iter().map(|placement| placement.unit.id).collect()
}

impl Editor {
    /// The selected units that are not locked. With none, the planner is told why nothing happens.
    pub(super) fn movable(&mut self) -> Option<Vec<Placement>> {
        let units: Vec<_> = self.selection.units.iter().filter(|placement| !placement.unit.locked).copied().collect();
        if let locked @ 1.. = self.selection.units.len() - units.len() {
            self.refuse(format!("{} stayed as locked. Unlock to change them.", counted(locked, "unit")));
        }
        Some(units).filter(|units| !units.is_empty())
    }

    pub fn arrange(&mut self, arrangement: Arrangement) {
        let Some(units) = self.movable() else { return };
        let rest = self.committed.without(&units);
        let moved = by_deck(&units).flat_map(|group| arrangement.apply(&rest, group));
        self.change(arrangement.name(), |plan| plan.relocate(moved));
    }

    /// Turns what is in hand, or else the selection about its centre.
    pub fn turn(&mut self, angle: f64) {
        if let Tool::Place { heading, .. } = &mut self.tool {
            *heading = (*heading + angle).rem_euclid(360.0);
        }
        match &mut self.gesture {
            Gesture::Carry(carry) => {
                carry.turn(angle, self.aids);
                self.follow_pointer();
            }
            _ if matches!(self.tool, Tool::Place { .. }) => {}
            _ if self.aids.stop_at_contact => {
                let Some(units) = self.movable() else { return };
                let free = free_turn(&self.committed.without(&units), &units, angle);
                self.arrange(Arrangement::Turn(free));
                if free != angle {
                    self.report(format!("Stopped at contact after {:.1}°.", free.abs()));
                }
            }
            _ => self.arrange(Arrangement::Turn(angle)),
        }
    }

    /// A run of nudges is one history step.
    pub fn nudge(&mut self, mut offset: Point) {
        let Some(units) = self.movable() else { return };
        if self.aids.stop_at_contact {
            offset = contact::slide(&self.committed.without(&units), &units, offset);
        }
        let mut plan = self.plan().clone();
        plan.relocate(units.iter().map(|&placement| shifted(placement, offset)));
        let result = self.commit("Nudge", plan, true);
        self.told("Nudge", result);
    }

    /// Takes the selected units off the ship. They stay booked.
    pub fn return_to_quay(&mut self) {
        let Some(units) = self.movable() else { return };
        self.change("Return to quay", |plan| plan.remove(&ids(&units)));
    }

    /// Locks them, or unlocks them if all are locked.
    pub fn toggle_lock(&mut self) {
        let (ids, lock) =
            (self.selection.ids.clone(), self.selection.units.iter().any(|placement| !placement.unit.locked));
        self.change(if lock { "Lock" } else { "Unlock" }, |plan| plan.set_locked(&ids, lock));
    }

    fn copies(&self, repeat: Repeat) -> Vec<Placement> {
        by_deck(&self.selection.units).flat_map(|group| repeat.apply(&self.committed, group)).collect()
    }

    /// Puts a copy at the required gap, on the first side that has room for it, or else ahead.
    pub fn duplicate(&mut self) {
        let sides = [(2, 1), (1, 2), (1, -2), (-2, 1)].map(|(along, across)| self.copies(Repeat { along, across }));
        let fits = |placement: &Placement| {
            self.committed.deck(placement.deck).admits(self.committed.body(&placement.unit), |_| false)
        };
        let copies = sides.iter().find(|copies| copies.iter().all(fits)).unwrap_or(&sides[0]);
        if let Some(added) = self.attempt("Duplicate", |plan| Ok(plan.add_copies(copies.iter().copied()))) {
            self.select(added);
        }
    }

    pub fn repeat(&mut self, repeat: Repeat) {
        let total = repeat.copies().saturating_mul(self.selection.units.len()).saturating_add(self.plan().unit_count());
        if self.told("Repeat", Limit::UNITS.admit(total).map_err(|cause| cause.at("the copies"))).is_some() {
            let copies = self.copies(repeat);
            if let Some(added) = self.attempt("Repeat", |plan| Ok(plan.add_copies(copies))) {
                self.select(self.selection.ids.clone().into_iter().chain(added));
            }
        }
    }

    /// The selected units, or with no selection all, that have an open finding which a move could mend.
    pub fn units_to_clear(&self) -> UnitSet {
        let mendable = self.verdict.open().filter(|finding| finding.rule.is_mended_nearby());
        let chosen = |id: &_| self.selection.ids.is_empty() || self.selection.ids.contains(id);
        mendable.flat_map(|finding| finding.units.iter().copied()).filter(chosen).collect()
    }

    /// Takes the answer of work that ran meanwhile, unless the plan is no longer the one that it started from.
    pub fn accept(&mut self, name: &str, started_at: Revision, change: impl FnOnce(&mut Plan)) -> bool {
        if started_at != self.revision() {
            self.refuse(format!("{name} was dropped, because the plan changed while it ran."));
            return false;
        }
        self.change(name, change)
    }

    /// Selects the units that could not be helped.
    pub fn accept_cleared(&mut self, started_at: Revision, Cleared { moved, stuck }: Cleared) {
        let done = format!("Moved {} clear.", counted(moved.len(), "unit"));
        if !self.accept("Move clear", started_at, |plan| plan.relocate(moved)) {
            return;
        }
        if stuck.is_empty() {
            return self.report(done);
        }
        let reach = CLEAR_REACH[CLEAR_REACH.len() - 1];
        self.refuse(format!(
            "{done} Could not help {}: locked, sailed, or no legal place within {reach} m.",
            name_some(&stuck)
        ));
        self.select(stuck);
    }

    pub fn accept_stowage(&mut self, name: &str, started_at: Revision, stowage: &Stowage) -> bool {
        let is_accepted = self.accept(name, started_at, |plan| plan.clone_from(&stowage.plan));
        if is_accepted {
            self.report(stowage.summary());
        }
        is_accepted
    }

    /// With no reason, takes the waiver back.
    pub fn waive(&mut self, finding: &Finding, reason: Option<String>) {
        self.change(if reason.is_some() { "Waive" } else { "Withdraw waiver" }, |plan| {
            let (subject, waiver) = (finding.subject(plan), reason.map(|reason| finding.waiver(plan, reason)));
            let waivers = Arc::make_mut(&mut plan.waivers);
            waivers.retain(|waiver| waiver.subject != subject);
            waivers.extend(waiver);
        });
    }
}
