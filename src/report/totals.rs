//! The unit list and the totals, as tables. The window shows these very tables.

use std::collections::HashMap;

use itertools::Itertools;

use super::table::row;
use super::{Cell, Table, View, cargo_facts, weights};
use crate::check::{Inspection, Tally};
use crate::fill::Stowage;
use crate::model::{Leg, Legs, Lot, LotIndex, Placement, Plan, Port, PortIndex, Power};
use crate::summary::{self, LotTotal};
use crate::wording::{counted, sentence};

pub(super) fn workbook(inspection: &Inspection, view: &View) -> Vec<Table> {
    let leg = view.leg;
    vec![
        unit_list(inspection, view),
        weights::by_deck(inspection),
        electric(inspection, leg),
        lots(inspection),
        by_shipper(inspection.plan(), None),
        voyage(inspection, leg),
        weights::by_hold(inspection),
        weights::stability(inspection),
        cargo_facts::dangerous_goods(inspection, leg),
        cargo_facts::directions(inspection.plan()),
    ]
}

pub fn unit_list(inspection: &Inspection, view: &View) -> Table {
    let plan = inspection.plan();
    let (leg, is_lit) = (view.leg, view.lit(plan, &view.legend(plan)));
    let aboard =
        plan.units().filter(|own| is_lit[own.unit.lot] && inspection.profiles()[own.unit.lot].legs.show_on(leg));
    let rows = aboard.sorted_by_key(|placement| placement.unit.id).map(|Placement { deck, unit }| {
        let (lot, at) = (&plan.lots[unit.lot], unit.pose.at);
        row![
            Cell::Code(unit.id.0 as i64),
            &lot.id,
            lot.name.as_ref(),
            lot.load.as_ref(),
            lot.discharge.as_ref(),
            &plan.ship.decks[deck].id,
            plan.ship.hold_at(at.x).map(|hold| &hold.id),
            plan.ship.frame_at(at.x).map(Cell::Code),
            Cell::number(at.x, 3),
            Cell::number(at.y, 3),
            Cell::number(unit.pose.rounded().heading, 2),
            Cell::number(lot.length, 3),
            Cell::number(lot.width, 3),
            Cell::number(lot.height, 3),
            Cell::number(lot.weight, 3),
            lot.power.map(|power| power.name()),
            if unit.pose.is_crosswise() { "yes" } else { "no" },
            lot.shipper.as_ref(),
            lot.kind.as_ref(),
            lot.imdg.as_ref(),
            lot.un.as_ref(),
            lot.remarks.as_ref(),
        ]
    });
    let columns = "Unit,Lot,Name,Load port,Discharge port,Deck,Hold,Frame,x (m),y (m),Heading (deg),\
                   Length (m),Width (m),Height (m),Weight (t),Power,Crosswise,Shipper,Kind,IMDG class,UN number,Remarks";
    Table::new("Units", columns.split(','), rows)
}

/// The few columns that fit beside a drawing.
pub(super) fn decks_in_brief(inspection: &Inspection, leg: Leg) -> Table {
    let (ship, tallies) = (&inspection.plan().ship, summary::by_deck(inspection, Some(leg)));
    let row =
        |name: &str, tally: Tally| row![name, tally.units, Cell::number(tally.tonnes, 1), Cell::number(tally.ceu, 0)];
    let rows = ship
        .decks_from_top()
        .into_iter()
        .filter(|&deck| tallies[deck].units > 0)
        .map(|deck| row(&ship.decks[deck].id, tallies[deck]));
    let all: Tally = tallies.iter().copied().sum();
    let table = Table::new("Decks", ["Deck", "Units", "Tonnes", "CEU"], rows).with_total(row("All decks", all));
    match all.unweighed {
        0 => table,
        units => table.with_note(format!("Tonnes leave out {} without a weight.", counted(units, "unit"))),
    }
}

pub fn electric(inspection: &Inspection, leg: Option<Leg>) -> Table {
    let (ship, groups) =
        (&inspection.plan().ship, summary::by_hold(inspection, leg, |lot| lot.power == Some(Power::Electric)));
    let row = |deck: &str, hold: &str, tally: Tally| row![deck, hold, tally.units, Cell::number(tally.tonnes, 1)];
    let rows = groups
        .iter()
        .rev()
        .map(|(place, &tally)| row(&ship.decks[place.deck].id, place.hold.unwrap_or_default(), tally));
    let total = row("All decks", "", groups.values().copied().sum());
    let table = Table::new("Electric vehicles", ["Deck", "Hold", "Units", "Tonnes"], rows).with_total(total);
    match summary::by_hold(inspection, leg, |lot| lot.power.is_none()).values().map(|tally| tally.units).sum() {
        0 => table,
        units => {
            table.with_note(format!("No power type is given for {}, so there may be more.", counted(units, "unit")))
        }
    }
}

pub fn lots(inspection: &Inspection) -> Table {
    let plan = inspection.plan();
    let totals = summary::lot_totals(plan);
    let tonnes = |lot: LotIndex| plan.lots[lot].weight.map(|weight| weight * totals[lot].placed as f64);
    let rows = plan.lots.iter_enumerated().zip(&totals).map(|((index, lot), total)| {
        let extra = Some(total.extra()).filter(|&extra| extra > 0);
        row![
            &lot.id,
            lot.name.as_ref(),
            lot.route(),
            total.booked,
            total.placed,
            total.left(),
            extra,
            Cell::number(tonnes(index), 1),
            lot.shipper.as_ref(),
            lot.kind.as_ref(),
            lot.loaded.map(|loaded| loaded as usize),
            Some(total.shut_out()).filter(|&units| units > 0)
        ]
    });
    let sum = |part: fn(LotTotal) -> usize| totals.iter().copied().map(part).sum::<usize>();
    let total = row![
        "All lots",
        "",
        "",
        sum(|total| total.booked.unwrap_or(0)),
        sum(|total| total.placed),
        sum(LotTotal::left),
        sum(LotTotal::extra),
        Cell::number(totals.keys().filter_map(tonnes).sum::<f64>(), 1),
        "",
        "",
        "",
        sum(LotTotal::shut_out)
    ];
    let columns = [
        "Lot",
        "Name",
        "Ports",
        "Booked",
        "Placed",
        "Left",
        "Not booked",
        "Tonnes placed",
        "Shipper",
        "Kind",
        "Loaded",
        "Shut out",
    ];
    Table::new("Lots", columns, rows).with_total(total).with_note("Booked + not booked = placed + shut out + left.")
}

/// For the office. With a `port`, only what is loaded or discharged there.
pub fn by_shipper(plan: &Plan, port: Option<PortIndex>) -> Table {
    let is_worked = |lot: &Lot| port.is_none_or(|port| plan.legs(lot).ports(plan.ports.len()).any(|own| own == port));
    let lots = plan.lots.iter().zip(summary::lot_totals(plan)).filter(|(lot, _)| is_worked(lot)).collect_vec();
    let figures = |lots: &[&(&Lot, LotTotal)]| {
        let sum = |part: fn(LotTotal) -> usize| lots.iter().map(|(_, total)| part(*total)).sum::<usize>();
        let known = lots.iter().filter(|(lot, total)| total.has_sailed || lot.loaded.is_some());
        let loaded = known.filter_map(|(_, total)| total.due).sum1::<usize>();
        row![
            sum(|total| total.booked.unwrap_or(0)),
            loaded,
            sum(LotTotal::shut_out),
            sum(|total| total.placed),
            sum(LotTotal::left)
        ]
    };
    let groups = lots
        .iter()
        .into_group_map_by(|(lot, _)| (lot.shipper.as_ref(), plan.legs(lot)))
        .into_iter()
        .sorted_by_key(|(key, _)| *key);
    let rows = groups.map(|((shipper, _), own)| {
        [row![shipper, own[0].0.load.as_ref(), own[0].0.discharge.as_ref()], figures(&own)].concat()
    });
    let columns = ["Shipper", "Load port", "Discharge port", "Booked", "Loaded", "Shut out", "Placed", "Left"];
    Table::new("By shipper and port", columns, rows)
        .with_total([row!["All", "", ""], figures(&lots.iter().collect_vec())].concat())
}

/// Units from each load port to each discharge port.
pub fn voyage(inspection: &Inspection, leg: Option<Leg>) -> Table {
    let (plan, cells) = (inspection.plan(), summary::load_by_discharge(inspection, leg));
    let name = |port: Option<PortIndex>| port.map_or("–", |port| Port::short_code(&plan.ports[port].id));
    let discharge = |legs: &Legs| legs.discharge_port(plan.ports.len());
    let discharges: Vec<_> = cells.keys().map(discharge).sorted().dedup().collect();
    let row = |title: &str, is_counted: &dyn Fn(&Legs) -> bool| {
        let from_here = || cells.iter().filter(|(legs, _)| is_counted(legs));
        let units =
            |to| from_here().filter(|(legs, _)| discharge(legs) == to).map(|(_, tally)| tally.units).sum1::<usize>();
        let all: Tally = from_here().map(|(_, tally)| *tally).sum();
        let between = discharges.iter().map(|&to| Cell::from(units(to)));
        row![title].into_iter().chain(between).chain(row![all.units, Cell::number(all.tonnes, 1)]).collect()
    };
    let loads = cells.keys().map(|legs| legs.load_port()).dedup();
    let rows = loads.map(|load| row(name(load), &|legs| legs.load_port() == load));
    let columns = ["From / to"].into_iter().chain(discharges.iter().map(|&to| name(to))).chain(["Units", "Tonnes"]);
    Table::new("Load by discharge", columns, rows).with_total(row("All", &|_| true))
}

/// What stow all would make of the lots that are waiting in `before`.
pub fn fit(before: &Plan, stowage: &Stowage) -> Table {
    let (was, now) = (summary::lot_totals(before), summary::lot_totals(&stowage.plan));
    let why: HashMap<_, _> = stowage.left.iter().map(|left| (left.lot, left.why.describe(before))).collect();
    let waiting = before.lots.keys().filter(|&lot| was[lot].waiting() > 0).sorted_by_key(|&lot| now[lot].left() == 0);
    let rows = waiting
        .map(|lot| row![before.lots[lot].full_title(), was[lot].left(), now[lot].left(), why.get(&lot).map(sentence)]);
    let answer = match stowage.units_left() {
        _ if was.iter().all(|total| total.waiting() == 0) => "No booked unit is waiting.".into(),
        0 => "Yes: stow all finds a place and a way for every booked unit.".into(),
        left => format!("No: stow all leaves {} behind.", counted(left, "unit")),
    };
    Table { notes: vec![answer], ..Table::new("Does it fit?", ["Lot", "Waiting", "Left behind", "Why"], rows) }
}
