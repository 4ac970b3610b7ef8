//! Weights, centres and stability, as tables.

use itertools::Itertools;

use super::table::row;
use super::{Cell, Table};
use crate::check::{Departure, Estimate, Inspection, Tally, departures};
use crate::model::Leg;
use crate::summary::{self, DeckHold};

const AXES: &str = "x and LCG are metres forward of the stern; y and TCG metres to port of the centreline; \
                    VCG metres above the keel. Headings are degrees counter-clockwise from the bow.";

const TALLY_COLUMNS: [&str; 8] =
    ["Units", "Tonnes", "Area (m²)", "CEU", "LCG (m)", "TCG (m)", "VCG (m), estimate", "Units without weight"];

fn tally_cells(tally: &Tally) -> Vec<Cell> {
    let centres = tally.centres();
    row![
        tally.units,
        Cell::number(tally.tonnes, 1),
        Cell::number(tally.area, 0),
        Cell::number(tally.ceu, 0),
        Cell::number(centres.map(|centres| centres.longitudinal), 2),
        Cell::number(centres.map(|centres| centres.transverse), 2),
        Cell::number(centres.and_then(|centres| centres.vertical), 2),
        (tally.unweighed > 0).then_some(tally.unweighed),
    ]
}

fn tally_table(title: &str, heads: &[&str], rows: Vec<Vec<Cell>>) -> Table {
    let mut table = Table::new(title, heads.iter().copied().chain(TALLY_COLUMNS), rows);
    if table.rows.iter().any(|row| row.last() != Some(&Cell::Empty)) {
        table = table.with_note("Tonnes and centres leave out the units without a weight, so they are estimates.");
    }
    table.with_note(AXES).with_note(Tally::VERTICAL_NOTE)
}

/// A row for each deck, top first, and a last one for the ship.
fn deck_rows(inspection: &Inspection, leg: Leg) -> Vec<Vec<Cell>> {
    let (ship, tallies) = (&inspection.plan().ship, summary::by_deck(inspection, Some(leg)));
    let decks = ship.decks_from_top().into_iter().map(|deck| (ship.decks[deck].id.as_str(), tallies[deck]));
    let all = decks.chain([("All decks", tallies.iter().copied().sum())]);
    all.map(|(name, tally)| [row![name], tally_cells(&tally)].concat()).collect()
}

/// With no `leg`, of the fullest departure.
pub fn decks(inspection: &Inspection, leg: Option<Leg>) -> Table {
    let leg = leg.unwrap_or_else(|| summary::fullest_leg(inspection));
    let mut table = tally_table("Decks", &["Deck"], deck_rows(inspection, leg));
    table.total = table.rows.pop();
    table.notes.insert(0, format!("{}.", inspection.plan().leg_name(leg)));
    table
}

/// The arrival at the first port counts only if there is cargo aboard for it.
fn legs(inspection: &Inspection) -> impl Iterator<Item = Leg> {
    let plan = inspection.plan();
    let arrives_loaded =
        plan.units().any(|placement| inspection.profiles()[placement.unit.lot].legs.first == Leg::FIRST);
    plan.all_legs().iter().skip(usize::from(!arrives_loaded && !plan.ports.is_empty()))
}

pub fn by_departure(inspection: &Inspection) -> Table {
    let row = |leg| {
        let tally = inspection.aboard(leg);
        [row![inspection.plan().leg_name(leg)], tally_cells(&tally)].concat()
    };
    tally_table("Departures", &["Departure"], legs(inspection).map(row).collect())
}

/// By departure and deck, for a loading computer.
pub(super) fn by_deck(inspection: &Inspection) -> Table {
    let rows = legs(inspection).flat_map(|leg| {
        let name = inspection.plan().leg_name(leg);
        deck_rows(inspection, leg).into_iter().map(move |cells| [row![&name], cells].concat())
    });
    tally_table("Weights and centres", &["Departure", "Deck"], rows.collect())
}

/// Each hold of each deck that has cargo, the top deck first.
fn hold_rows(inspection: &Inspection, leg: Leg) -> Vec<Vec<Cell>> {
    let (ship, groups) = (&inspection.plan().ship, summary::by_hold(inspection, Some(leg), |_| true));
    let from_top = ship.decks_from_top();
    let groups = groups.iter().sorted_by_key(|(place, _)| from_top.iter().position(|&deck| deck == place.deck));
    let row = |(place, tally): (&DeckHold, &Tally)| {
        let centres = tally.centres();
        let basis = match tally.estimated {
            _ if centres.is_none_or(|centres| centres.vertical.is_none()) => "",
            0 => "given",
            all if all == tally.units => "estimated",
            _ => "partly estimated",
        };
        row![
            &ship.decks[place.deck].id,
            place.hold,
            tally.units,
            Cell::number(tally.tonnes, 1),
            Cell::number(centres.map(|centres| centres.longitudinal), 2),
            Cell::number(centres.map(|centres| centres.transverse), 2),
            Cell::number(centres.and_then(|centres| centres.vertical), 2),
            basis,
            (tally.unweighed > 0).then_some(tally.unweighed)
        ]
    };
    groups.map(row).collect()
}

const HOLD_COLUMNS: [&str; 9] =
    ["Deck", "Hold", "Units", "Tonnes", "LCG (m)", "TCG (m)", "VCG (m)", "VCG is", "Units without weight"];

/// For each departure, as a loading computer takes them.
pub(super) fn by_hold(inspection: &Inspection) -> Table {
    let rows = legs(inspection).flat_map(|leg| {
        let name = inspection.plan().leg_name(leg);
        hold_rows(inspection, leg).into_iter().map(move |cells| [row![&name], cells].concat())
    });
    let table = Table::new("By deck and hold", ["Departure"].into_iter().chain(HOLD_COLUMNS), rows);
    table.with_note(AXES).with_note(Tally::VERTICAL_NOTE)
}

pub(super) fn holds(inspection: &Inspection, leg: Leg) -> Table {
    let mut table = Table::new("Weights and centres", HOLD_COLUMNS, hold_rows(inspection, leg));
    let all = inspection.aboard(leg);
    let cells = tally_cells(&all);
    table.total =
        Some([row!["All", ""], cells[..2].to_vec(), cells[4..7].to_vec(), row![""], cells[7..].to_vec()].concat());
    table.without_empty_columns().with_note(format!("{}. {AXES}", inspection.plan().leg_name(leg)))
}

/// The estimate for each departure, or as much of it as there are figures for.
pub fn stability(inspection: &Inspection) -> Table {
    let plan = inspection.plan();
    let has_tables = plan.ship.stability.is_some();
    let row = |Departure { port, cargo, estimate }| {
        let centres = cargo.centres();
        let of_cargo = row![
            &plan.ports[port].id,
            Cell::number(cargo.tonnes, 0),
            Cell::number(centres.map(|centres| centres.longitudinal), 2),
            Cell::number(centres.and_then(|centres| centres.vertical), 2),
            Cell::number(cargo.moment.y, 0)
        ];
        let figure = |figure: fn(Estimate) -> Option<f64>, decimals| Cell::number(estimate.and_then(figure), decimals);
        let of_ship = row![
            figure(|own| Some(own.ballast), 0),
            figure(|own| Some(own.draught), 2),
            figure(|own| Some(own.gm), 2),
            figure(|own| Some(own.least_gm), 2),
            figure(|own| own.list, 1),
            figure(|own| own.trim, 2),
            estimate.map_or("not checked", |own| if own.is_sound { "yes" } else { "NO" })
        ];
        if has_tables { [of_cargo, of_ship].concat() } else { of_cargo }
    };
    let of_ship = ["Ballast (t)", "Draught (m)", "GM (m)", "Least GM (m)", "List (°)", "Trim (m)", "GM is met"];
    let columns = ["Leaving", "Cargo (t)", "LCG (m)", "VCG (m)", "Heel (t·m)"]
        .into_iter()
        .chain(of_ship.into_iter().filter(|_| has_tables));
    let table = Table::new("Stability", columns, departures(inspection).into_iter().map(row));
    let note = match has_tables {
        true => {
            "Least GM is the ship's own limit, and the ballast is just enough to meet it. Heel and list are to port, and trim by the head, before the ballast takes them out."
        }
        false => "Heel is to port. The ship has no stability tables, so her GM is not checked.",
    };
    let mut table = table.with_note(note).with_note(Estimate::CAVEAT);
    if has_tables && plan.ports.first().is_some_and(|first| first.stores.is_none()) {
        table = table.with_note("No stores are given for the first port, so none are counted until a port has them.");
    }
    table
}
