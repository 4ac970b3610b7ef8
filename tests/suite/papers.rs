//! The papers for a port, and the order of work in them.

use deckplan::check::way::{Operation, Work};
use deckplan::check::{Inspection, check};
use deckplan::fill::{StowOptions, stow_all};
use deckplan::geometry::Pose;
use deckplan::model::{Lot, Obstacle, Plan, Port, PortIndex, Ramp, RampEnd};
use deckplan::progress::Progress;
use deckplan::report::{Paper, Sheet, View, WorkFormat};
use deckplan::summary::{ColourBy, Legend, runs, work_at};
use deckplan::wording::thousands;
use egui::{Key, Modifiers};
use itertools::Itertools;

use crate::support::driver::Driver;
use crate::support::replay::replay;
use crate::support::*;
use crate::voyage::STOWED;

fn work(plan: &Plan, port: PortIndex) -> Vec<Work> {
    work_at(&Inspection::new(plan.clone()), &check(plan), port, &Progress::default()).unwrap()
}

/// Drives every so many units with all that are aboard at their turn standing, and gives how many had no way.
fn replay_work(plan: &Plan, work: &Work, every: usize) -> usize {
    let (inspection, mut aboard) = (Inspection::new(plan.clone()), plan.clone());
    let leg = work.operation.leg(work.port);
    aboard.remove(
        &plan.units().filter(|own| !plan.legs(&plan.lots[own.unit.lot]).includes(leg)).map(|own| own.unit.id).collect(),
    );
    // With no ports, all that is aboard stays, and so is in the way.
    std::sync::Arc::make_mut(&mut aboard.lots).iter_mut().for_each(|lot| (lot.load, lot.discharge) = (None, None));
    let mut jobs = work.jobs.iter().collect_vec();
    if work.operation == Operation::Load {
        jobs.reverse();
    }
    for (turn, job) in jobs.iter().enumerate() {
        aboard.remove(&[job.placement.unit.id].into_iter().collect());
        if let Some(way) = job.way.as_ref().filter(|_| turn % every == 0) {
            let replayed = replay(&aboard, job.placement, Some(work.port), &way.poses(&inspection));
            replayed.unwrap_or_else(|fault| panic!("unit {}, turn {turn}: {fault}", job.placement.unit.id));
        }
    }
    jobs.iter().filter(|job| job.way.is_none()).count()
}

/// The barge with a stern door, and cars from A to B at these places.
fn ferry(poses: impl IntoIterator<Item = Pose>) -> Plan {
    let mut plan = barge(&[]);
    let from = RampEnd::new("1", rectangle(0.0, -3.5, 8.0, 7.0));
    std::sync::Arc::make_mut(&mut plan.ship).ramps.push(Ramp {
        id: "Stern".into(),
        from,
        to: None,
        max_weight: None,
        clear_height: None,
        width: None,
    });
    plan.ports = std::sync::Arc::new(Port::list("A B").into());
    *lot_mut(&mut plan, 0) = Lot { load: Some("A".into()), discharge: Some("B".into()), ..car() };
    plan.place(DeckIndex(0), LotIndex(0), poses);
    plan
}

fn block() -> impl Iterator<Item = Pose> {
    itertools::iproduct!(0..6, 0..10)
        .map(|(row, lane)| Pose::new(57.4 - 4.8 * f64::from(row), -8.6 + 1.9 * f64::from(lane), 180.0))
}

#[test]
fn each_unit_of_a_block_has_a_way_at_its_turn() {
    let plan = ferry(block());
    for (port, operation) in [(0, Operation::Load), (1, Operation::Discharge)] {
        let [work] = &work(&plan, PortIndex(port))[..] else { panic!("one operation at each port") };
        assert_eq!(
            (work.operation, work.jobs.len(), runs(work).count(), replay_work(&plan, work, 1)),
            (operation, 60, 1, 0)
        );
    }
}

#[test]
fn the_order_of_a_stowed_voyage_can_be_worked() {
    let mut with_no_way = 0;
    for port in STOWED.ports.keys() {
        for work in work(&STOWED, port) {
            let moving =
                STOWED.units().filter(|own| work.operation.moves(STOWED.legs(&STOWED.lots[own.unit.lot]), port));
            assert!(
                work.jobs.iter().map(|job| job.placement.unit.id).sorted().eq(moving.map(|own| own.unit.id).sorted())
            );
            with_no_way += replay_work(&STOWED, &work, 23);
            // With all else gone from its deck, a unit has the way that the verdict found for it.
            for jobs in work.jobs.chunk_by(|a, b| a.placement.deck == b.placement.deck) {
                let alone = if work.operation == Operation::Load { jobs.first() } else { jobs.last() };
                assert!(alone.unwrap().way.is_some(), "{:?}", alone.unwrap().placement);
            }
        }
    }
    // Each unit moves twice.
    assert!(50 * with_no_way <= 2 * STOWED.unit_count(), "{with_no_way}");
}

#[test]
fn on_a_ship_with_room_stow_all_leaves_enough_between_pillars_to_turn_out() {
    let mut plan = ferry([]);
    let pillar = |(x, y): (f64, f64)| Obstacle { id: format!("{x} {y}"), outline: rectangle(x, y, 0.6, 0.6) };
    // Two cars fit between two of them, with half a metre to spare.
    deck_mut(&mut plan).obstacles = itertools::iproduct!([26.0, 36.7, 47.4], [-4.0, 3.4]).map(pillar).collect();
    lot_mut(&mut plan, 0).count = Some(70);
    let stowed = stow_all(&Inspection::new(plan), &StowOptions::default(), &Progress::default()).unwrap().plan;
    assert_eq!((stowed.unit_count(), replay_work(&stowed, &work(&stowed, PortIndex(1))[0], 1)), (70, 0));
}

#[test]
fn a_unit_with_no_straight_run_still_turns_out_at_its_turn() {
    let mut plan = ferry([Pose::new(30.0, 0.0, 180.0)]);
    let outlines = [rectangle(26.2, 0.85, 0.6, 0.6), rectangle(32.6, -2.0, 1.0, 4.0)];
    deck_mut(&mut plan).obstacles = outlines
        .into_iter()
        .zip(["Pillar", "Casing"])
        .map(|(outline, id)| Obstacle { id: id.into(), outline })
        .collect();
    assert_eq!((findings(&plan), replay_work(&plan, &work(&plan, PortIndex(1))[0], 1)), (vec![], 0));
}

#[test]
fn concave_units_that_are_nested_are_worked_in_turn() {
    let mut plan = ferry([Pose::new(30.0, 0.0, 180.0), Pose::new(34.0, 0.0, 180.0)]);
    // An arrow, whose tip stands in the notch of the one ahead.
    let arrow = [(-2.25, -0.9), (1.0, -0.9), (2.25, 0.0), (1.0, 0.9), (-2.25, 0.9), (-1.0, 0.0)];
    lot_mut(&mut plan, 0).footprint = Some(ring(&arrow));
    assert_eq!((findings(&plan), replay_work(&plan, &work(&plan, PortIndex(1))[0], 1)), (vec![], 0));
}

#[test]
fn a_closed_file_across_the_deck_is_opened_and_costs_no_unit_behind_it_its_way() {
    let wall = [-7.2, -2.4, 2.4, 7.2].map(|y| Pose::new(14.0, y, 90.0));
    let plan = ferry(wall.into_iter().chain(block()));
    assert_eq!(replay_work(&plan, &work(&plan, PortIndex(1))[0], 1), 1);
}

fn text(sheet: &Sheet) -> String {
    sheet.texts().join(" ")
}

#[test]
fn a_unit_that_is_walled_in_is_named_on_the_first_sheet_and_makes_room_for_the_rest() {
    // Each could drive straight out to the side, were the other two gone.
    let mut plan = ferry([-4.8, 0.0, 4.8].map(|y| Pose::new(30.0, y, 90.0)));
    deck_mut(&mut plan).outline = ring(&[
        (0.0, -10.0),
        (26.0, -10.0),
        (26.0, -7.4),
        (60.0, -7.4),
        (60.0, 7.4),
        (26.0, 7.4),
        (26.0, 10.0),
        (0.0, 10.0),
    ]);
    assert_eq!(findings(&plan), []);
    let (checked, port, progress) = (checked(plan), PortIndex(1), Progress::default());
    let warning = checked.port_papers(WorkFormat::Csv, Some(port), Paper::A4, &progress).unwrap().warning;
    assert!(warning.unwrap().starts_with("Too tight among the others"));
    let sheets = checked.port_sheets(port, Paper::A4, &progress).unwrap();
    assert!(text(&sheets[0]).contains("No order gives a way to 1 unit: "), "{}", text(&sheets[0]));
}

#[test]
fn totals_agree_across_the_papers_and_no_sheet_is_of_an_empty_deck() {
    let (checked, last, progress) = (checked(STOWED.clone()), PortIndex(STOWED.ports.len() - 1), Progress::default());
    let for_it =
        STOWED.units().filter(|own| STOWED.lots[own.unit.lot].discharge.as_deref() == Some("USSSI")).collect_vec();
    let (units, decks) = (thousands(for_it.len()), for_it.iter().map(|own| own.deck).unique().count());
    let sheets = checked.port_sheets(last, Paper::A3, &progress).unwrap().iter().map(text).collect_vec();
    assert!(
        sheets[0].contains(&format!("{units} units aboard")) && sheets[0].matches(&format!(" {units} ")).count() >= 3,
        "{}",
        sheets[0]
    );
    assert_eq!(sheets.iter().filter(|sheet| sheet.contains("Blocks, in the order of work Block")).count(), decks);
    assert!(
        sheets.iter().any(|sheet| sheet.contains("For the chief officer") && sheet.contains(&format!("All {units} ")))
    );

    let csv = String::from_utf8(checked.port_papers(WorkFormat::Csv, Some(last), Paper::A3, &progress).unwrap().bytes)
        .unwrap();
    assert!(
        csv.starts_with("\u{FEFF}Order,Move,Unit,")
            && csv.lines().last().unwrap().starts_with(&format!("{},discharge,", for_it.len()))
    );
    let loaded_decks = STOWED.stow.iter().filter(|units| !units.is_empty()).count();
    let stow_plan = checked.stow_sheets(&View::default(), Paper::A3);
    assert_eq!(stow_plan.iter().filter(|sheet| text(sheet).contains(": Stow plan")).count(), loaded_decks);
}

#[test]
fn a_port_has_one_colour_on_all_papers() {
    let mut plan = STOWED.clone();
    // So that one port both discharges and loads.
    lot_mut(&mut plan, 0).load = Some("CAHAL".into());
    let entries = [ColourBy::Load, ColourBy::Discharge].into_iter().flat_map(|by| Legend::new(&plan, by).entries);
    let colours = entries.map(|entry| (entry.name, entry.colour)).unique().collect_vec();
    assert_eq!((colours.len(), colours.iter().map(|(_, colour)| colour).unique().count()), (6, 6));
}

#[test]
fn the_window_steps_through_the_order() {
    let mut window = Driver::on(ferry(block()));
    window.key(Modifiers::NONE, Key::O).expect("1 of 60").key(Modifiers::NONE, Key::ArrowRight).expect("2 of 60");
    assert_eq!((window.editor().shown().plan().unit_count(), window.plan().unit_count()), (2, 60));
    window.escape();
    assert_eq!(window.editor().shown().plan().unit_count(), 60);
}
