//! What changed between two plans. It compares cargo and places, and not unit ids.

use std::collections::HashMap;

use itertools::Itertools;

use crate::geometry::{Bounds, Pose, Region};
use crate::model::{Lot, Panel, Placement, Plan};
use crate::wording::{counted, thousands};

/// Old, then new.
pub type Pair<T> = [T; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Only those that differ, in the order of the new plan.
    pub lots: Vec<LotChange>,
    /// Of the voyage and the ship, in words.
    pub others: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LotChange {
    /// As it is now, or as it was if it is gone.
    pub lot: Lot,
    /// 0 in the plan that lacks it, and `None` where it has no count.
    pub booked: Pair<Option<u32>>,
    pub placed: Pair<usize>,
    /// "height 3.16 to 3.56", for each field that differs.
    pub facts: Vec<String>,
    /// The holds in which some of its places differ, from the top deck down.
    pub holds: Vec<HoldChange>,
    /// By the ids of their decks: the places that only the old plan has, and those that only the new one has.
    pub places: Pair<Vec<(String, Pose)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HoldChange {
    pub deck: String,
    pub hold: Option<String>,
    pub units: Pair<usize>,
}

/// For each lot's id, its places.
fn places(plan: &Plan) -> HashMap<&str, Vec<(&str, Pose)>> {
    let place =
        |Placement { deck, unit }| (plan.lots[unit.lot].id.as_str(), (plan.ship.decks[deck].id.as_str(), unit.pose));
    plan.units().map(place).into_group_map()
}

/// Those of `own` that `other` lacks, to the millimetre.
fn lacking<'a>(own: &[(&'a str, Pose)], other: &[(&'a str, Pose)]) -> Vec<(String, Pose)> {
    let key = |pose: Pose| {
        [pose.at.x, pose.at.y, pose.heading.rem_euclid(360.0)].map(|figure| (figure * 1000.0).round() as i64)
    };
    let mut others = other.iter().map(|&(deck, pose)| (deck, key(pose))).counts();
    let is_lacking = |&&(deck, pose): &&(&'a str, Pose)| {
        others.get_mut(&(deck, key(pose))).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    own.iter().filter(is_lacking).map(|&(deck, pose)| (deck.to_owned(), pose)).collect()
}

impl Comparison {
    pub fn new(old: &Plan, new: &Plan) -> Self {
        let by_lot = [old, new].map(places);
        let lots = [old, new].map(|plan| plan.lots.iter().map(|lot| (lot.id.as_str(), lot)).collect::<HashMap<_, _>>());
        let deck_order = [new, old]
            .into_iter()
            .flat_map(|plan| plan.ship.decks_from_top().into_iter().map(|deck| &plan.ship.decks[deck].id))
            .collect_vec();
        let change = |lot: &Lot| {
            let both = lots.each_ref().map(|lots| lots.get(lot.id.as_str()).copied());
            let all = by_lot.each_ref().map(|places| places.get(lot.id.as_str()).map_or(&[][..], Vec::as_slice));
            let facts = match both {
                [Some(old), Some(new)] => old.changes_to(new),
                [None, _] => vec!["new".into()],
                [_, None] => vec!["taken out of the plan".into()],
            };
            let places = [lacking(all[0], all[1]), lacking(all[1], all[0])];
            let hold_of =
                |deck: &str, pose: &Pose| (deck.to_owned(), new.ship.hold_at(pose.at.x).map(|hold| hold.id.clone()));
            let changed = places.iter().flatten().map(|(deck, pose)| hold_of(deck, pose)).unique().collect_vec();
            let counts = all.map(|places| {
                places.iter().filter(|_| !changed.is_empty()).counts_by(|(deck, pose)| hold_of(deck, pose))
            });
            let in_order = changed
                .into_iter()
                .sorted_by_key(|(deck, hold)| (deck_order.iter().position(|own| *own == deck), hold.clone()));
            let holds = in_order.map(|key| HoldChange {
                units: counts.each_ref().map(|counts| counts.get(&key).copied().unwrap_or(0)),
                deck: key.0,
                hold: key.1,
            });
            let booked = both.map(|lot| lot.map_or(Some(0), |lot| lot.count));
            LotChange { lot: lot.clone(), booked, placed: all.map(<[_]>::len), facts, holds: holds.collect(), places }
        };
        let all = new.lots.iter().chain(old.lots.iter()).unique_by(|lot| &lot.id).map(change);
        Self {
            lots: all.filter(|change| !change.facts.is_empty() || !change.holds.is_empty()).collect(),
            others: other_changes(old, new),
        }
    }

    pub fn differs(&self) -> bool {
        !self.lots.is_empty() || !self.others.is_empty()
    }

    /// "3 lots changed: 12 units off, 40 on, 5 moved."
    pub fn summary(&self) -> String {
        let sum = |part: fn(&LotChange) -> usize| thousands(self.lots.iter().map(part).sum());
        let (off, on) = (
            sum(|own| own.placed[0].saturating_sub(own.placed[1])),
            sum(|own| own.placed[1].saturating_sub(own.placed[0])),
        );
        match (&self.lots[..], self.differs()) {
            ([], false) => "Nothing has changed.".into(),
            ([], true) => "No cargo has changed.".into(),
            (lots, _) => format!(
                "{} changed. Units: {off} off, {on} on, {} moved.",
                counted(lots.len(), "lot"),
                sum(LotChange::moved)
            ),
        }
    }
}

impl LotChange {
    /// Round the places on a deck that only the old plan has, if `side` is 0, or only the new one.
    pub fn ground(&self, side: usize, deck: &str) -> Region {
        let shape = self.lot.shape();
        let places = self.places[side].iter().filter(|(own, _)| own == deck);
        let lanes = Bounds::merge_lanes(places.map(|(_, pose)| shape.at(pose.frame()).bounds().grown(0.3)).collect());
        Region::union(lanes.into_iter().map(Region::rectangle))
    }

    /// Units that are aboard in both plans, but elsewhere.
    pub fn moved(&self) -> usize {
        self.places[0].len().min(self.places[1].len())
    }

    /// "count 220 to 208; 220 placed, now 208; deck 9, hold 2: 120 to 108".
    pub fn describe(&self) -> String {
        let [was, now] = self.placed;
        let placed = (was != now).then(|| format!("placed {was} to {now}"));
        let moved = (self.moved() > 0).then(|| format!("{} moved", self.moved()));
        let hold = |own: &HoldChange| {
            let hold = own.hold.as_ref().map(|hold| format!(", hold {hold}")).unwrap_or_default();
            let [was, now] = own.units;
            if was == now {
                format!("deck {}{hold}: {now} laid anew", own.deck)
            } else {
                format!("deck {}{hold}: {was} to {now}", own.deck)
            }
        };
        self.facts.iter().cloned().chain(placed).chain(moved).chain(self.holds.iter().map(hold)).join("; ")
    }
}

/// For each lot's id and deck's id, how many units stand there.
pub fn units_by_deck(plan: &Plan) -> HashMap<&str, HashMap<&str, usize>> {
    places(plan).into_iter().map(|(lot, places)| (lot, places.into_iter().counts_by(|(deck, _)| deck))).collect()
}

fn other_changes(old: &Plan, new: &Plan) -> Vec<String> {
    let facts =
        |plan: &Plan| [("Ship", plan.ship.name.clone()), ("Ports", plan.ports.iter().map(|port| &port.id).join(", "))];
    let changed = facts(old).into_iter().zip(facts(new)).filter(|(old, new)| old != new);
    let mut all = changed.map(|((name, old), (_, new))| format!("{name}: {new}; was {old}")).collect_vec();
    let [left_before, left] = [old, new].map(|plan| plan.sailed.map(|port| &plan.ports[port].id));
    if left != left_before {
        all.push(left.map_or("The ship has not sailed after all".into(), |port| format!("The ship has left {port}")));
    }
    for deck in new.ship.decks_from_top().into_iter().map(|deck| &new.ship.decks[deck]) {
        let before = old.ship.deck_index(&deck.id).map_or(&[][..], |index| &old.ship.decks[index].panels);
        let is_moved =
            |panel: &&Panel| before.iter().any(|own| own.id == panel.id && own.position().id != panel.position().id);
        let by_position = deck.panels.iter().filter(is_moved).into_group_map_by(|panel| &panel.position().id);
        for (position, panels) in by_position.into_iter().sorted_by_key(|(position, _)| *position) {
            all.push(format!(
                "Deck {}: set to {position}: panel {}",
                deck.id,
                panels.iter().map(|panel| &panel.id).join(", ")
            ));
        }
    }
    all
}
