//! No amount of ballast gives the ship her least GM on leaving a port.

use super::Judge;
use crate::check::{
    Afloat, DeckView, Departure, Estimate, Fact, Figures, Finding, Forbidden, Inspection, Missing, Profile, Rule,
    departures,
};
use crate::model::{Leg, PerLot, PortIndex};
use crate::wording::{listed, whole_tonnes};

pub(super) struct Stability;

impl Judge for Stability {
    fn key(&self) -> &'static str {
        "stability"
    }

    fn title(&self) -> &'static str {
        "Stability"
    }

    /// It limits the whole, and no one place.
    fn forbid<'a>(&self, _: DeckView<'a>, _: &Profile, _: &mut Forbidden<'a>) {}

    fn judge_plan(&self, inspection: &Inspection, _: &PerLot<usize>) -> Vec<Finding> {
        if inspection.plan().ship.stability.is_none() {
            return Vec::new();
        }
        let finding = |Departure { port, estimate, .. }| {
            let estimate: Estimate = estimate.filter(|estimate| !estimate.is_sound)?;
            let figures = Figures::Stability {
                actual: estimate.gm,
                limit: estimate.least_gm,
                remedy: remedy(inspection, port, &estimate),
            };
            Some(Finding { port: Some(port), ..Finding::new(Rule::Stability, figures) })
        };
        departures(inspection).into_iter().filter_map(finding).collect()
    }

    fn missing(&self, inspection: &Inspection, placed: &PerLot<usize>) -> Vec<Missing> {
        let plan = inspection.plan();
        let placed_lots = plan.lots.iter_enumerated().filter(|&(index, _)| placed[index] > 0);
        if plan.ship.stability.is_none() {
            return placed_lots.take(1).map(|_| Missing::OfShip(Fact::StabilityTables)).collect();
        }
        if plan.ports.is_empty() {
            return placed_lots.take(1).map(|_| Missing::OfVoyage(Fact::Ports)).collect();
        }
        let of_lots = placed_lots.filter_map(|(index, lot)| match (lot.weight, lot.centre_height()) {
            (None, _) => Some(Missing::OfLot(index, Fact::Weight)),
            (_, None) => Some(Missing::OfLot(index, Fact::Height)),
            _ => None,
        });
        let without_floor = inspection.decks().filter(|deck| !deck.units.is_empty() && deck.own().floor.is_none());
        of_lots.chain(without_floor.map(|deck| Missing::OfDeck(deck.deck, Fact::Floor))).collect()
    }

    fn is_mended_nearby(&self) -> bool {
        false
    }
}

/// How far off she is, in tonnes.
fn remedy(inspection: &Inspection, port: PortIndex, estimate: &Estimate) -> String {
    let ship = &inspection.plan().ship;
    match estimate.beyond_table {
        over if over > 0.0 => return format!("she is {} heavier than her table goes", whole_tonnes(over.ceil())),
        under if under < 0.0 => {
            return format!("with every tank full she is {} lighter than her table goes", whole_tonnes(-under.floor()));
        }
        _ => {}
    }
    // The top decks go ashore one after another, until she would stand up with what is left.
    let Some(afloat) = Afloat::leaving(inspection.plan(), port) else { return String::new() };
    let mut cargo = inspection.aboard(Leg::leaving(port));
    let (mut tonnes, mut decks) = (0.0, Vec::new());
    for deck in ship.decks_from_top() {
        let own = inspection.deck(deck).aboard(Leg::leaving(port));
        if own.tonnes == 0.0 {
            continue;
        }
        decks.push(&ship.decks[deck].id);
        let stands_without =
            |share: f64| afloat.estimate(cargo.tonnes - share * own.tonnes, cargo.moment - share * own.moment).is_sound;
        if stands_without(1.0) {
            let (mut too_little, mut enough) = (0.0, 1.0_f64);
            while (enough - too_little) * own.tonnes > 5.0 {
                let middle = enough.midpoint(too_little);
                if stands_without(middle) { enough = middle } else { too_little = middle }
            }
            let tonnes = whole_tonnes(((tonnes + enough * own.tonnes) / 10.0).ceil() * 10.0);
            let plural = if decks.len() == 1 { "" } else { "s" };
            return format!(
                "about {tonnes} must come off deck{plural} {}, or somewhat more come down",
                listed(decks, "and")
            );
        }
        tonnes += own.tonnes;
        cargo.tonnes -= own.tonnes;
        cargo.moment -= own.moment;
    }
    "taking cargo off the top would not mend it; see her stores and tables".into()
}
