//! The ships, catalogue and example plan that are built into the program. Tests open each, so none can fail here.

use std::sync::{Arc, LazyLock};

use super::{Document, parse, parse_cargo};
use crate::model::{Lot, Mass, Plan, Ship};

#[derive(Debug, PartialEq)]
pub struct SampleShip {
    pub stem: &'static str,
    pub summary: &'static str,
    text: &'static str,
    /// Her usual stores, and their free surface.
    stores: (Mass, f64),
}

pub static SHIPS: [SampleShip; 3] = [
    SampleShip {
        stem: "pctc-6500",
        summary: "Car carrier, 6,500 CEU on 12 decks",
        text: include_str!("../../decks/pctc-6500.ron"),
        stores: (Mass { weight: 2_500.0, x: 105.0, y: 0.0, z: 4.0 }, 3_000.0),
    },
    SampleShip {
        stem: "pctc-9100",
        summary: "Car carrier, 9,100 CEU on 14 decks",
        text: include_str!("../../decks/pctc-9100.ron"),
        stores: (Mass { weight: 3_000.0, x: 105.0, y: 0.0, z: 4.0 }, 4_000.0),
    },
    SampleShip {
        stem: "roro-4100",
        summary: "Trailer ship, 4,100 lane metres on 4 decks",
        text: include_str!("../../decks/roro-4100.ron"),
        stores: (Mass { weight: 1_200.0, x: 110.0, y: 0.0, z: 3.0 }, 1_500.0),
    },
];

/// Typical vehicle classes, as lots with no count and no ports.
pub static CATALOGUE: LazyLock<Vec<Lot>> =
    LazyLock::new(|| parse_cargo(include_str!("../../assets/catalogue.ron")).expect("a valid catalogue").lots.into());

impl SampleShip {
    pub fn ship(&self) -> Ship {
        parse(self.text).expect("a valid sample ship").into_ship()
    }
}

pub fn ship(stem: &str) -> Option<Ship> {
    SHIPS.iter().find(|sample| sample.stem.eq_ignore_ascii_case(stem)).map(SampleShip::ship)
}

pub fn example_plan() -> Plan {
    match parse(include_str!("../../assets/example.ron")) {
        Ok(Document::Plan(plan)) => plan,
        other => unreachable!("the example is a valid plan, not {other:?}"),
    }
}

/// Gives the first port of a new voyage on a sample ship her usual stores. Nobody can say what another ship's are.
pub fn give_usual_stores(plan: &mut Plan) {
    if plan.ship.stability.is_some()
        && plan.ports.iter().all(|port| port.stores.is_none())
        && let Some(sample) = SHIPS.iter().find(|sample| sample.ship().stability == plan.ship.stability)
        && let Some(first) = Arc::make_mut(&mut plan.ports).first_mut()
    {
        (first.stores, first.free_surface) = (Some(sample.stores.0), Some(sample.stores.1));
    }
}
