//! A port's work, as tables.

use itertools::Itertools;

use super::table::row;
use super::{Cell, Checked, Leg, Plan, Table, cargo_facts, totals, weights};
use crate::check::Tally;
use crate::check::way::{Job, Operation, Work};
use crate::model::{Hold, Placement, PortIndex};
use crate::summary::{key_car, runs, shifted_at};
use crate::wording::listed;

/// A row for each unit that moves, in the order of work.
pub(super) fn order(checked: &Checked, all: &[Work]) -> Table {
    let (plan, mut rows) = (checked.plan(), Vec::new());
    for of_port in all.chunk_by(|a, b| a.port == b.port) {
        let mut order = 0..;
        for work in of_port {
            for (run, number) in runs(work).zip(1..) {
                for job in run {
                    let (Placement { deck, unit }, lot) = (job.placement, &plan.lots[job.placement.unit.lot]);
                    rows.push(row![
                        Cell::Code(order.next().unwrap_or(0) + 1),
                        work.operation.key(),
                        Cell::Code(unit.id.0 as i64),
                        &plan.ports[work.port].id,
                        Cell::Code(number),
                        &lot.id,
                        lot.name.as_ref(),
                        lot.route(),
                        &plan.ship.decks[deck].id,
                        plan.ship.hold_at(unit.pose.at.x).map(|hold| &hold.id),
                        Cell::number(unit.pose.at.x, 3),
                        Cell::number(unit.pose.at.y, 3),
                        Cell::number(unit.pose.rounded().heading, 2),
                        Cell::number(lot.weight, 3),
                        (key_car(work.operation, run).placement == job.placement).then_some("yes"),
                        if job.way.is_some() { "yes" } else { "no" },
                        lot.remarks.as_ref()
                    ]);
                }
            }
        }
    }
    let columns = "Order,Move,Unit,Port,Block,Lot,Name,Ports,Deck,Hold,x (m),y (m),Heading (deg),Weight (t),Key car,Way found,Remarks";
    Table::new("Order of work", columns.split(','), rows)
}

pub(super) fn workbook(checked: &Checked, all: &[Work], port: Option<PortIndex>) -> Vec<Table> {
    let (inspection, mut tables) =
        (&checked.inspection, vec![order(checked, all), totals::by_shipper(checked.plan(), port)]);
    tables.extend([weights::by_hold(inspection), weights::stability(inspection), panels(checked.plan())]);
    tables.push(cargo_facts::dangerous_goods(inspection, port.map(Leg::leaving)));
    tables
}

fn tally<'a>(checked: &Checked, jobs: impl IntoIterator<Item = &'a Job>) -> Tally {
    Tally::of(&checked.inspection, jobs.into_iter().map(|job| job.placement))
}

/// By the port at the other end of the cargo's journey.
pub(super) fn by_port(checked: &Checked, work: &Work) -> Table {
    let (plan, is_load) = (checked.plan(), work.operation == Operation::Load);
    let legs = |job: &&Job| checked.inspection.profiles()[job.placement.unit.lot].legs;
    let row = |name: &str, jobs: &[&Job]| {
        let (all, heavy) = (
            tally(checked, jobs.iter().copied()),
            jobs.iter().filter(|job| !plan.lots[job.placement.unit.lot].is_car()).count(),
        );
        row![name, all.units - heavy, heavy, all.units, Cell::number(all.tonnes, 1)]
    };
    let groups = work.jobs.iter().into_group_map_by(legs).into_iter().sorted_by_key(|(legs, _)| *legs);
    let rows = groups.map(|(_, jobs)| {
        let lot = &plan.lots[jobs[0].placement.unit.lot];
        row(if is_load { &lot.discharge } else { &lot.load }.as_deref().unwrap_or("–"), &jobs)
    });
    let columns = [if is_load { "For" } else { "From" }, "Cars", "Heavy", "Units", "Tonnes"];
    Table::new(if is_load { "To load" } else { "To discharge" }, columns, rows)
        .with_total(row("All", &work.jobs.iter().collect_vec()))
}

/// Decks in the order of work, by holds from aft.
pub(super) fn by_deck_and_hold(checked: &Checked, work: &Work) -> Table {
    let ship = &checked.plan().ship;
    let holds = ship.holds.iter().sorted_by(|a, b| a.from.total_cmp(&b.from)).collect_vec();
    let row = |name: &str, jobs: &[Job]| {
        let in_hold = |hold: &&Hold| {
            jobs.iter()
                .filter(|job| ship.hold_at(job.placement.unit.pose.at.x) == Some(hold))
                .map(|_| 1_usize)
                .sum1::<usize>()
                .into()
        };
        row![name].into_iter().chain(holds.iter().map(in_hold)).chain(row![jobs.len()]).collect()
    };
    let rows = work
        .jobs
        .chunk_by(|a, b| a.placement.deck == b.placement.deck)
        .map(|jobs| row(&ship.decks[jobs[0].placement.deck].id, jobs));
    let columns =
        ["Deck".into()].into_iter().chain(holds.iter().map(|hold| format!("Hold {}", hold.id))).chain(["Units".into()]);
    Table::new("Decks, in the order of work", columns, rows).with_total(row("All", &work.jobs))
}

pub(super) fn heavy(checked: &Checked, work: &Work) -> Table {
    let plan = checked.plan();
    let jobs = runs(work).zip(1_usize..).flat_map(|(run, number)| run.iter().map(move |job| (number, job.placement)));
    let heavy = jobs
        .filter(|(_, own)| !plan.lots[own.unit.lot].is_car())
        .counts_by(|(number, own)| (number, own.unit.lot, own.deck));
    let rows = heavy.into_iter().sorted().map(|((number, lot, deck), units)| {
        let lot = &plan.lots[lot];
        let remarks = [lot.is_towed().then(|| "Towed".into()), lot.dangerous_goods(), lot.remarks.clone()]
            .into_iter()
            .flatten()
            .join(". ");
        let figures = [Some(lot.length), Some(lot.width), lot.height, lot.weight, lot.axle_load]
            .map(|figure| Cell::number(figure, 2));
        [row![number, &plan.ship.decks[deck].id, lot.full_title(), lot.route(), units], figures.into(), row![remarks]]
            .concat()
    });
    let columns = [
        "Block",
        "Deck",
        "Lot",
        "Ports",
        "Units",
        "Length (m)",
        "Width (m)",
        "Height (m)",
        "Weight (t)",
        "Axle (t)",
        "Remarks",
    ];
    Table::new(format!("High and heavy cargo to {}", work.operation.key()), columns, rows)
}

pub(super) fn shifts(checked: &Checked, port: PortIndex) -> Table {
    let (plan, shifted) = (checked.plan(), shifted_at(&checked.verdict, port));
    let rows = plan.units_in(&shifted).map(|Placement { deck, unit }| {
        let reason = checked.verdict.blocked().find(|own| own.port == Some(port) && own.blockers().contains(&unit.id));
        row![
            Cell::Code(unit.id.0 as i64),
            plan.lots[unit.lot].full_title(),
            &plan.ship.decks[deck].id,
            plan.ship.station(unit.pose.at.x),
            reason.and_then(|own| own.waived.as_ref())
        ]
    });
    Table::new("Shifts", ["Unit", "Lot", "Deck", "Place", "Reason"], rows)
        .with_note("Take these out of the way first, and put them back last.")
}

/// Those that are not in their first position.
pub(super) fn panels(plan: &Plan) -> Table {
    let mut rows = Vec::new();
    for deck in plan.ship.decks_from_top().into_iter().map(|deck| &plan.ship.decks[deck]) {
        let by_setting =
            deck.panels.iter().filter(|panel| panel.setting != 0).into_group_map_by(|panel| &panel.position().id);
        for (position, panels) in by_setting.into_iter().sorted_by_key(|(position, _)| *position) {
            let names = if panels.len() == deck.panels.len() {
                "all".into()
            } else {
                panels.iter().map(|panel| &panel.id).join(", ")
            };
            rows.push(row![&deck.id, position, panels.len(), names]);
        }
    }
    let unmoved = plan.ship.decks.iter().flat_map(|deck| &deck.panels).filter(|panel| panel.setting == 0);
    let unmoved = unmoved.map(|panel| &panel.position().id).unique().collect_vec();
    let others =
        if unmoved.is_empty() { String::new() } else { format!("All others stay {}. ", listed(unmoved, "or")) };
    Table::new("Panels to set", ["Deck", "Position", "Panels", "Which"], rows)
        .with_note(format!("{others}Settings hold for the whole voyage."))
}
