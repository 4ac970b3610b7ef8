use std::sync::Arc;

use super::Editor;
use crate::check::{Finding, Inspection};
use crate::geometry::{Bounds, Point, Pose, Shape};
use crate::model::{DeckIndex, Placement, UnitId, UnitSet};
use crate::summary::block_around;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub ids: UnitSet,
    /// As they stand in the committed plan, deck by deck.
    pub units: Arc<[Placement]>,
    /// The deck and the box round them, if they are all on one.
    pub extent: Option<(DeckIndex, Bounds)>,
    /// Whether it was taken as blocks or lots, and not picked by hand.
    pub is_whole: bool,
}

/// What some units on one deck turn about: a unit's own position, or the middle of a group.
pub(super) fn centre_of(inspection: &Inspection, units: &[Placement]) -> Point {
    match units {
        [only] => only.unit.pose.at,
        group => inspection.bounds_of(group).centre(),
    }
}

impl Editor {
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = UnitId>) {
        self.selection.ids = ids.into_iter().collect();
        self.selection.is_whole = false;
        self.history.end_run();
        self.refresh_selection();
    }

    pub(super) fn refresh_selection(&mut self) {
        let shown = self.plan().units_in(&self.selection.ids).filter(|placement| self.filter.shows(placement.unit.lot));
        let units: Arc<[Placement]> = shown.collect();
        let deck = units.first().map(|first| first.deck).filter(|&deck| units[units.len() - 1].deck == deck);
        self.selection = Selection {
            ids: units.iter().map(|placement| placement.unit.id).collect(),
            is_whole: self.selection.is_whole,
            extent: deck.map(|deck| (deck, self.committed.bounds_of(units.iter()))),
            units,
        };
    }

    pub fn select_whole(&mut self, ids: impl IntoIterator<Item = UnitId>) {
        self.select(ids);
        self.selection.is_whole = true;
    }

    pub fn select_where(&mut self, wanted: impl Fn(Placement) -> bool) {
        let ids: Vec<_> =
            self.plan().units().filter(|&placement| wanted(placement)).map(|placement| placement.unit.id).collect();
        self.select_whole(ids);
    }

    /// Widens the selection to all units that share `key` with a selected one: its lot, say, or its deck.
    pub fn select_alike<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(Placement) -> K) {
        let keys: rustc_hash::FxHashSet<_> = self.selection.units.iter().map(|&placement| key(placement)).collect();
        self.select_where(|placement| keys.contains(&key(placement)));
    }

    pub fn select_finding(&mut self, finding: &Finding) {
        let lots: Vec<_> = finding.lots(self.shown().plan()).filter(|&lot| lot < self.plan().lots.next_key()).collect();
        self.reveal(&lots);
        self.select(finding.units.iter().copied());
    }

    /// Every unit with a finding that is not waived.
    pub fn offenders(&self) -> UnitSet {
        self.verdict.open().flat_map(|finding| finding.units.iter().copied()).collect()
    }

    pub(super) fn block_of(&self, placement: Placement) -> Vec<UnitId> {
        let deck = self.committed.deck(placement.deck);
        let block = block_around(deck, deck.units.partition_point(|unit| unit.id < placement.unit.id));
        block.units.iter().map(|&unit| deck.units[unit].id).collect()
    }

    /// The unit at a point of the sheet. One that has strayed from its deck may be anywhere.
    pub fn unit_at(&self, on_sheet: Point) -> Option<Placement> {
        let under = self.committed.decks().flat_map(|deck| {
            let units = deck.units_at(on_sheet - self.layout.shift(deck.deck));
            units.filter(|unit| self.filter.shows(unit.lot)).map(move |&unit| Placement { deck: deck.deck, unit })
        });
        // Of several, a selected one; then the smallest, which could otherwise never be reached; then the topmost.
        let rank = |placement: &Placement| {
            (
                !self.selection.ids.contains(&placement.unit.id),
                self.committed.profiles()[placement.unit.lot].slot_area as u64,
            )
        };
        under.min_by_key(rank)
    }

    /// Drawn rightward, a box takes what it encloses; leftward, all that it touches.
    pub(super) fn units_in_box(&self, from: Point, to: Point) -> Vec<UnitId> {
        let mut ids = Vec::new();
        for deck in self.committed.decks() {
            let area = Bounds::between(from, to).shifted(-self.layout.shift(deck.deck));
            let shape = Shape::rectangle(area.size().x.max(0.01), area.size().y.max(0.01));
            let placed = shape.at(Pose { at: area.centre(), heading: 0.0 }.frame());
            deck.index().each(area, |unit| {
                let taken = area.encloses(deck.index().bounds(unit))
                    || to.x < from.x && placed.enters_unit(&deck.body(unit).footprint());
                ids.extend(taken.then_some(deck.units[unit].id));
            });
        }
        ids
    }

    /// The box on the sheet round some units.
    pub fn sheet_bounds(&self, units: &[Placement]) -> Bounds {
        let on_sheet =
            |placement: &Placement| self.shown().bounds_of([placement]).shifted(self.layout.shift(placement.deck));
        Bounds::around(units.iter().map(on_sheet))
    }
}
