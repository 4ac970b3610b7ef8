use std::sync::Arc;

use super::{DeckIndex, PerDeck, Placement, Plan, UnitId, UnitSet, changed_units};

/// What turns one plan into another. It holds only the units that differ, so a long history stays small.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The target with its decks emptied.
    frame: Plan,
    deck_count: usize,
    remove: Box<[UnitId]>,
    insert: Box<[Placement]>,
}

impl Patch {
    pub fn between(from: &Plan, to: &Plan) -> Self {
        let (mut remove, mut insert) = (Vec::new(), Vec::new());
        let none = Arc::default();
        for deck in (0..from.stow.len().max(to.stow.len())).map(DeckIndex) {
            let [before, after] = [from, to].map(|plan| plan.stow.get(deck).unwrap_or(&none));
            if !Arc::ptr_eq(before, after) {
                for (old, new) in changed_units(before, after).map(|pair| pair.left_and_right()) {
                    match new {
                        Some(&unit) => insert.push(Placement { deck, unit }),
                        None => remove.extend(old.map(|unit| unit.id)),
                    }
                }
            }
        }
        let frame = Plan { stow: PerDeck::new(), ..to.clone() };
        Self { frame, deck_count: to.stow.len(), remove: remove.into(), insert: insert.into() }
    }

    /// The units that it adds or changes.
    pub fn placed(&self) -> impl Iterator<Item = UnitId> {
        self.insert.iter().map(|placement| placement.unit.id)
    }

    pub fn apply(&self, from: &Plan) -> Plan {
        let mut plan = Plan { stow: from.stow.clone(), ..self.frame.clone() };
        plan.stow.resize(self.deck_count, Arc::default());
        plan.remove(&self.remove.iter().copied().chain(self.placed()).collect::<UnitSet>());
        plan.insert(self.insert.iter().copied());
        plan
    }
}
