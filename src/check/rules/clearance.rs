//! A gap is too small: between two units, or to an obstacle or the deck's edge.

use super::{Judge, Rule, Suspects};
use crate::check::pairs::{enters, is_mutual};
use crate::check::{Body, DeckView, Fence, Figures, Finding, Forbidden, Outline, Profile, Stay, measure_gap};
use crate::geometry::{Outside, Region, Solid};

pub(super) struct Clearance;

impl Judge for Clearance {
    fn key(&self) -> &'static str {
        "clearance"
    }

    fn title(&self) -> &'static str {
        "Clearance"
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, _: &Profile, forbidden: &mut Forbidden<'a>) {
        let outline = Outline::StructureEnvelope;
        forbidden.fence(Fence { ground: &deck.site().plating, outline, stay: Stay::Inside });
        forbidden.fence(Fence { ground: deck.site().obstructed(), outline, stay: Stay::Outside });
        forbidden.keep_units_apart(Outline::CargoEnvelope);
    }

    fn suspects<'a>(&self, _deck: DeckView, suspects: &'a Suspects) -> &'a [usize] {
        &suspects.at_structure
    }

    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        found.extend(to_structure(body, &Outside(&deck.site().plating)));
        deck.site().obstacles.each_near(body.structure_envelope().bounds(), |&index, ground| {
            found.extend(to_structure(body, ground).map(|finding| finding.against(&deck.own().obstacles[index].id)));
        });
    }

    fn judge_pair(&self, a: Body, b: Body) -> Option<Finding> {
        Some(between_units(a, b))
    }
}

/// A unit that is in the structure itself has another rule's finding, and not this one.
fn to_structure(body: Body, solid: &impl Solid) -> Option<Finding> {
    if !body.structure_envelope().enters(solid) || body.footprint().enters(solid) {
        return None;
    }
    let region = solid.clip(&body.structure_envelope().region());
    let gap = measure_gap(&body.footprint(), body.profile.clearances.structure, &region);
    Some(Finding { region, ..Finding::new(Rule::Clearance, Figures::Gap(gap)) })
}

fn between_units(a: Body, b: Body) -> Finding {
    let measure_from = |own: Body, other: Body| {
        let (envelope, intruder) = (own.cargo_envelope(), other.footprint());
        // A block that is dragged over others makes hundreds of these in a frame, nearly all square to the ship.
        let region = if envelope.is_upright_rectangle() && intruder.is_upright_rectangle() {
            Region::rectangle(envelope.bounds().common(intruder.bounds()))
        } else {
            intruder.clip(&envelope.region())
        };
        (measure_gap(&own.footprint(), own.profile.clearances.cargo, &region), region)
    };
    let (gap, region) = match (enters(a, b), !is_mutual(a, b) && enters(b, a)) {
        (true, true) => {
            let (from_a, from_b) = (measure_from(a, b), measure_from(b, a));
            if from_b.0.shortfall() > from_a.0.shortfall() + 1e-5 { from_b } else { from_a }
        }
        (true, false) => measure_from(a, b),
        (false, _) => measure_from(b, a),
    };
    Finding { region, ..Finding::new(Rule::Clearance, Figures::Gap(gap)) }
}
