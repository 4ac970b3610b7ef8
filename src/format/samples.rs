//! The ships, catalogue and example plan that are built into the program. Tests open each, so none can fail here.

use std::sync::LazyLock;

use super::{Document, parse, parse_cargo};
use crate::model::{Lot, Plan, Ship};

#[derive(Debug, PartialEq)]
pub struct SampleShip {
    pub stem: &'static str,
    pub summary: &'static str,
    text: &'static str,
}

pub static SHIPS: [SampleShip; 3] = [
    SampleShip {
        stem: "pctc-6500",
        summary: "Car carrier, 6,500 CEU on 12 decks",
        text: include_str!("../../decks/pctc-6500.ron"),
    },
    SampleShip {
        stem: "pctc-9100",
        summary: "Car carrier, 9,100 CEU on 14 decks",
        text: include_str!("../../decks/pctc-9100.ron"),
    },
    SampleShip {
        stem: "roro-4100",
        summary: "Trailer ship, 4,100 lane metres on 4 decks",
        text: include_str!("../../decks/roro-4100.ron"),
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
