//! Directions: as a rule, in the fill, in stow all and in the window.

use std::sync::Arc;

use deckplan::check::{Inspection, check};
use deckplan::fill::{FillOptions, StowOptions, fill_lot, stow_all};
use deckplan::format::{self, samples};
use deckplan::geometry::{Bounds, Point, Pose, point};
use deckplan::model::{Apart, Direction, Facet, Lot, Place, Plan, Selector};
use deckplan::progress::Progress;
use egui::{Key, Modifiers};
use fastrand::Rng;
use itertools::Itertools;

use crate::support::driver::Driver;
use crate::support::generate::Booking;
use crate::support::*;

fn area(deck: &str, from: f64, to: f64) -> Place {
    Place { outline: Some(rectangle(from, -20.0, to - from, 40.0)), ..Place::deck(deck) }
}

fn directed(mut plan: Plan, direction: Direction) -> Plan {
    Arc::make_mut(&mut plan.directions).push(direction);
    plan.validate().unwrap();
    plan
}

fn apart(cargo: Selector, from: Selector, by: f64) -> Direction {
    Direction { cargo, apart: Some(Apart { from, by }), ..Direction::default() }
}

#[test]
fn a_unit_must_be_wholly_within_only_and_wholly_out_of_never() {
    // Their noses are at 20 m, 2 mm beyond it and 3 mm beyond it; the last is wholly beyond.
    let plan = barge(&[(17.75, -6.0, 0.0), (17.752, -3.0, 0.0), (17.753, 0.0, 0.0), (30.0, 3.0, 0.0)]);
    let only = Direction { only: vec![area("1", 0.0, 17.0), area("1", 17.0, 20.0)], ..Direction::default() };
    let never = Direction { never: vec![area("1", 20.0, 60.0)], ..Direction::default() };
    for direction in [only, never] {
        assert_eq!(findings(&directed(plan.clone(), direction)), [(Rule::Direction, vec![3, 4])]);
    }
}

#[test]
fn a_lot_must_match_every_list_apart_from_case() {
    let lot = Lot { shipper: Some("Müller".into()), kind: Some("Used".into()), ..car() };
    let mut selector = Selector::of(Facet::Shipper, ["MÜLLER", "Other"]);
    assert!(selector.matches(&lot) && Selector::default().matches(&lot));
    selector.add(Facet::Kind, "used".into());
    assert!(selector.matches(&lot));
    selector.add(Facet::Power, "Electric".into());
    assert!(!selector.matches(&lot));
}

#[test]
fn apart_agrees_with_the_distance_between_polygons() {
    use geo::Distance;
    let rng = &mut Rng::with_seed(1);
    let mut seen = [0, 0];
    for _ in 0..300 {
        let turn = |rng: &mut Rng| if rng.bool() { 0.0 } else { between(rng, 0.0, 360.0) };
        let mut plan = barge(&[(30.0, 0.0, turn(rng))]);
        let other = plan.add_lot(Lot { id: "other".into(), ..car() });
        plan.place(DeckIndex(0), other, [Pose::new(between(rng, 20.0, 40.0), between(rng, -7.0, 7.0), turn(rng))]);
        let polygons = plan.units().map(|own| {
            let corners = Bounds::centred(Point::ZERO, point(4.5, 1.8)).corners();
            geo::Polygon::new(
                corners.map(|corner| own.unit.pose.frame().to_deck(corner).to_array()).to_vec().into(),
                Vec::new(),
            )
        });
        let (a, b) = polygons.collect_tuple().unwrap();
        let is_too_near = geo::Euclidean.distance(&a, &b) < 2.998;
        let plan = directed(plan, apart(Selector::of(Facet::Lot, ["car"]), Selector::of(Facet::Lot, ["other"]), 3.0));
        assert_eq!(findings(&plan).contains(&(Rule::Direction, vec![1])), is_too_near);
        seen[usize::from(is_too_near)] += 1;
    }
    assert!(seen[0] > 50 && seen[1] > 50, "{seen:?}");
}

#[test]
fn the_fill_obeys_each_kind_of_direction_from_either_side() {
    let mut plan = barge(&[]);
    let other = plan.add_lot(Lot { id: "other".into(), ..car() });
    plan.place(DeckIndex(0), other, [Pose::new(30.0, 0.0, 20.0)]);
    let [cars, others] = ["car", "other"].map(|id| Selector::of(Facet::Lot, [id]));
    let count = |plan: &Plan| {
        let inspection = Inspection::new(plan.clone());
        let poses = fill_lot(inspection.deck(DeckIndex(0)), LotIndex(0), None, FillOptions::default(), None).unwrap();
        let mut filled = plan.clone();
        let count = filled.place(DeckIndex(0), LotIndex(0), poses).len();
        assert_eq!(findings(&filled), []);
        count
    };
    let only = Direction { cargo: cars.clone(), only: vec![area("1", 0.0, 20.0)], ..Direction::default() };
    for direction in [
        only,
        apart(cars.clone(), others.clone(), 6.0),
        apart(others, cars.clone(), 6.0),
        apart(cars.clone(), cars, 1.0),
    ] {
        assert!((20..count(&plan) - 15).contains(&count(&directed(plan.clone(), direction))));
    }
}

#[test]
fn a_waiver_holds_for_its_own_direction_and_directions_follow_a_renaming() {
    let never = |from| Direction {
        cargo: Selector::of(Facet::Lot, ["car"]),
        never: vec![area("1", from, 60.0)],
        ..Direction::default()
    };
    let mut plan = directed(directed(barge(&[(30.0, 0.0, 0.0)]), never(20.0)), never(10.0));
    plan.waivers = Arc::new(vec![check(&plan).findings[0].waiver(&plan, "Agreed".into())]);
    assert_eq!(check(&plan).open().count(), 1);

    plan.rename_deck(DeckIndex(0), "Main".into());
    plan.set_lot(LotIndex(0), Lot { id: "renamed".into(), ..car() });
    assert_eq!(plan.directions[0].wish(), "Cargo of lot renamed stays off an area of 1,600 m² of deck Main");
    let verdict = check(&parse_plan(&format::plan_text(&plan)));
    assert_eq!((verdict.findings.len(), verdict.open().count()), (2, 1));
}

#[test]
fn two_classes_of_dangerous_goods_aboard_together_are_not_checked() {
    let is_listed = |classes: [&str; 2]| {
        let mut plan = barge(&[(10.0, 0.0, 0.0)]);
        lot_mut(&mut plan, 0).imdg = Some(classes[0].into());
        let other = plan.add_lot(Lot { id: "other".into(), imdg: Some(classes[1].into()), ..car() });
        plan.place(DeckIndex(0), other, [Pose::new(30.0, 0.0, 0.0)]);
        check(&plan).unchecked_rules().any(|rule| rule == Rule::Segregation)
    };
    assert_eq!([["3", "8"], ["3", "3"], ["3", "9"]].map(is_listed), [true, false, false]);
}

#[test]
fn stow_all_obeys_directions_of_every_kind_at_once() {
    let mut plan = generate::voyage(&mut Rng::with_seed(2), samples::ship("pctc-6500").unwrap(), Booking::usual(0.55));
    plan.directions = Arc::new(generate::three_wishes(&plan));
    let hold = Place { hold: Some("2".into()), ..Place::deck("7") };
    let small = plan
        .lots
        .iter()
        .find(|lot| lot.is_car() && lot.count < Some(60) && lot.discharge.as_deref() != Some("P3"))
        .unwrap();
    let plan = directed(
        plan.clone(),
        Direction { cargo: Selector::of(Facet::Lot, [&small.id]), only: vec![hold], ..Direction::default() },
    );
    let plan =
        directed(plan, apart(Selector::of(Facet::Discharge, ["P5"]), Selector::of(Facet::Discharge, ["P6"]), 6.0));
    let stowage = stow_all(&Inspection::new(plan), &StowOptions::default(), &Progress::default()).unwrap();
    assert_eq!((stowage.left, findings(&stowage.plan)), (vec![], vec![]));
}

#[test]
fn stow_all_names_the_direction_that_leaves_cargo_ashore() {
    let mut plan = barge(&[]);
    lot_mut(&mut plan, 0).count = Some(80);
    let late =
        Direction { never: vec![area("1", 20.0, 60.0)], reason: Some("Late bookings".into()), ..Direction::default() };
    let plan = directed(plan, late);
    let stowage = stow_all(&Inspection::new(plan.clone()), &StowOptions::default(), &Progress::default()).unwrap();
    assert_eq!((stowage.placed, findings(&stowage.plan)), (40, vec![]));
    assert!(
        stowage.left[0].describe(&plan).ends_with("All cargo stays off an area of 1,600 m² of deck 1 (Late bookings)")
    );
}

/// Each call on the driver is one action of the planner's.
#[test]
fn each_of_three_wishes_takes_a_few_actions() {
    let mut window = Driver::on(sample_voyage());
    window.key(Modifiers::NONE, Key::D).press("Cargo, discharge port: USBAL");
    window.press("All of deck 10").press("All of deck 11").press("All of deck 12").press("Add the direction");

    window.key(Modifiers::NONE, Key::D).press("Cargo, power: Electric").press("Never here");
    window
        .press("All of deck 1")
        .press("All of deck 2")
        .press("All of deck 3")
        .press("All of deck 4")
        .press("Add the direction");

    window.press("Deck 12").key(Modifiers::NONE, Key::A).drag("12", (20.0, -10.0), (60.0, 10.0));
    window.fill_in("Reason", "Late bookings").enter();

    let said = window.plan().directions.iter().map(Direction::describe).collect_vec();
    let wishes = [
        "Cargo for USBAL goes only on deck 10, 11 or 12",
        "Electric cargo stays off deck 1, 2, 3 or 4",
        "All cargo stays off an area of 800 m² of deck 12 (Late bookings)",
    ];
    assert_eq!(said, wishes);

    let earlier = window.path("earlier.ron");
    std::fs::write(&earlier, format::plan_text(window.plan())).unwrap();
    window
        .command("directions")
        .press("Remove direction 2")
        .press("Take over from another plan…")
        .choose_file(&earlier);
    assert_eq!(window.plan().directions.len(), 3);
}

#[test]
fn stow_these_here_stows_just_those_just_there_in_one_step() {
    let mut window = Driver::on(sample_voyage());
    let lot = window.plan().lots.iter().filter(|lot| lot.is_car()).min_by_key(|lot| lot.count).unwrap().clone();
    window.command("stow these here").press("Cargo: add a lot").press(&lot.id);
    window.press("Hold 2 of deck 7").press("Hold 3 of deck 7").press("Stow");
    let plan = window.plan();
    assert_eq!((Some(plan.unit_count() as u32), findings(plan)), (lot.count, vec![]));
    assert!(plan.units().all(|own| plan.ship.decks[own.deck].id == "7" && (51.2..153.6).contains(&own.unit.pose.at.x)));
    assert_eq!(window.key(Modifiers::COMMAND, Key::Z).plan().unit_count(), 0);
}
