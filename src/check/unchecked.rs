//! The rules that lack a figure. They are never shown as passed.

use itertools::Itertools;

use super::limit_map::LimitMap;
use super::{Inspection, Site};
use crate::model::{Lot, Plan, Ramp, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotChecked {
    pub rule: Rule,
    pub missing: Missing,
}

/// What lacks the figure: a lot or a deck, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    OfLot(usize, &'static str),
    OfDeck(usize, &'static str),
    OfShip(&'static str),
}

impl NotChecked {
    pub fn reason(self, plan: &Plan) -> String {
        match self.missing {
            Missing::OfLot(lot, figure) => format!("lot {} has no {figure}", plan.lots[lot].id),
            Missing::OfDeck(deck, figure) => format!("deck {} has no {figure}", plan.ship.decks[deck].id),
            Missing::OfShip(figure) => format!("the ship has no {figure}"),
        }
    }

    /// "lots A, B, C and 14 more have no weight; deck 2 has no load limit"
    pub fn summary(all: &[Self], plan: &Plan) -> String {
        const NAMED: usize = 3;
        let parts = |each: &Self| match each.missing {
            Missing::OfLot(lot, figure) => (("lots", figure), &plan.lots[lot].id),
            Missing::OfDeck(deck, figure) => (("decks", figure), &plan.ship.decks[deck].id),
            Missing::OfShip(figure) => (("ships", figure), &plan.ship.name),
        };
        let all = all.iter().copied().sorted_by_key(|each| std::cmp::Reverse(parts(each).0)).collect_vec();
        let line = |alike: &[Self]| {
            let ((kind, figure), ids) =
                (parts(&alike[0]).0, alike.iter().take(NAMED).map(|each| parts(each).1).join(", "));
            match alike.len() {
                1 => alike[0].reason(plan),
                2..=NAMED => format!("{kind} {ids} have no {figure}"),
                count => format!("{kind} {ids} and {} more have no {figure}", count - NAMED),
            }
        };
        all.chunk_by(|a, b| parts(a).0 == parts(b).0).map(line).join("; ")
    }
}

struct LimitRule {
    rule: Rule,
    of_lot: (&'static str, fn(&Lot) -> Option<f64>),
    of_deck: (&'static str, fn(&Site) -> &LimitMap),
}

const LIMIT_RULES: [LimitRule; 3] = [
    LimitRule { rule: Rule::Height, of_lot: ("height", |lot| lot.height), of_deck: ("clear height", |s| &s.ceiling) },
    LimitRule { rule: Rule::DeckLoad, of_lot: ("weight", |lot| lot.weight), of_deck: ("load limit", |s| &s.load) },
    LimitRule {
        rule: Rule::AxleLoad,
        of_lot: ("axle load", |lot| lot.axle_load),
        of_deck: ("axle load limit", |site| &site.axle_load),
    },
];

/// Only lots that are placed and decks that are loaded can lack anything.
pub(super) fn not_checked(inspection: &Inspection, placed: &[usize]) -> Vec<NotChecked> {
    let plan = inspection.plan();
    let placed_lots = || plan.lots.iter().enumerate().filter(|&(index, _)| placed[index] > 0);
    let mut all = Vec::new();
    for LimitRule { rule, of_lot, of_deck } in LIMIT_RULES {
        let lots = placed_lots().filter(|(_, lot)| of_lot.1(lot).is_none());
        let decks = inspection.decks().filter(|deck| {
            let limits = of_deck.1(deck.site());
            !limits.is_known_everywhere()
                && (0..deck.units.len()).any(|unit| limits.is_unknown_under(&deck.body(unit).footprint()))
        });
        let missing = lots.map(|(lot, _)| Missing::OfLot(lot, of_lot.0));
        let missing = missing.chain(decks.map(|deck| Missing::OfDeck(deck.deck, of_deck.0)));
        all.extend(missing.map(|missing| NotChecked { rule, missing }));
    }
    let lacks_for_routes = |(index, lot): (usize, &Lot)| {
        let limited = |limit: fn(&Ramp) -> Option<f64>| plan.ship.ramps.iter().any(|ramp| limit(ramp).is_some());
        let figure = match lot {
            Lot { load: None, discharge: None, .. } => "ports",
            Lot { height: None, .. } if limited(|ramp| ramp.clear_height) => "height to hold against the ramps",
            Lot { weight: None, .. } if limited(|ramp| ramp.max_weight) => "weight to hold against the ramps",
            _ => return None,
        };
        Some(Missing::OfLot(index, figure))
    };
    let for_routes: Vec<_> = match plan.ship.ramps.is_empty() {
        true => placed_lots().take(1).map(|_| Missing::OfShip("ramps")).collect(),
        false => placed_lots().filter_map(lacks_for_routes).collect(),
    };
    all.extend(for_routes.into_iter().map(|missing| NotChecked { rule: Rule::Blocked, missing }));
    all
}
