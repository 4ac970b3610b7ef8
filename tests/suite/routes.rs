//! The `blocked` rule: its cases, its ways replayed, and its waivers.

use std::sync::Arc;

use deckplan::check::way::{Stop, Ways, way_out};
use deckplan::check::{Inspection, check};
use deckplan::editor::{Arrangement, Editor};
use deckplan::format::{self, samples};
use deckplan::geometry::{Bounds, Frame, Point, Pose, Region, Ring, Segment, point, round_to_mm};
use deckplan::model::*;
use fastrand::Rng;

use crate::support::replay::{replay, replay_some};
use crate::support::*;

fn ramp(id: &str, landing: Ring, to: Option<RampEnd>) -> Ramp {
    Ramp { id: id.into(), from: RampEnd::new("1", landing), to, max_weight: None, clear_height: None, width: None }
}

/// The barge with a stern ramp. Lot 0 goes from A to B, and lot 1 stays on to C.
pub fn hold() -> Plan {
    let mut plan = Plan { ports: Arc::new(Port::list("A B C").into()), ..barge(&[]) };
    let lot = |id: &str, to: &str| Lot {
        id: id.into(),
        height: Some(1.5),
        weight: Some(1.4),
        load: Some("A".into()),
        discharge: Some(to.into()),
        ..car()
    };
    plan.lots = Arc::new(vec![lot("early", "B"), lot("late", "C")].into());
    Arc::make_mut(&mut plan.ship).ramps.push(ramp("Stern", rectangle(0.0, -3.0, 5.0, 6.0), None));
    plan
}

/// One early car forward of a row of late ones that has a gap this wide in it.
pub fn behind_a_row(gap: f64) -> Plan {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(50.0, 6.0, 0.0)]);
    let side = (0..4).map(|car| gap / 2.0 + 0.9 + 2.1 * f64::from(car));
    plan.place(DeckIndex(0), LotIndex(1), side.flat_map(|y| [Pose::new(30.0, y, 0.0), Pose::new(30.0, -y, 0.0)]));
    plan
}

#[test]
fn a_unit_passes_a_gap_with_room_to_spare_and_none_that_is_narrower_than_itself() {
    assert_eq!(findings(&behind_a_row(2.3)), []);
    let (plan, verdict) = (behind_a_row(1.79), check(&behind_a_row(1.79)));
    let [finding] = &verdict.findings[..] else { panic!("{verdict:?}") };
    assert_eq!(
        (finding.port, finding.lot, &finding.units[..], finding.blockers().len()),
        (Some(PortIndex(1)), Some(LotIndex(0)), &[UnitId(1)][..], 1)
    );
    let route =
        way_out(&Inspection::new(plan.clone()), &Ways::default(), plan.unit(UnitId(1)).unwrap(), Some(PortIndex(1)));
    assert_eq!(route.blockage.map(|blockage| blockage.stop), Some(Stop::Cargo));
}

#[test]
fn cargo_that_moves_at_the_same_port_blocks_nothing_and_loading_is_judged_too() {
    let mut plan = behind_a_row(1.0);

    lot_mut(&mut plan, 0).discharge = Some("C".into());
    assert_eq!(findings(&plan), []);
    lot_mut(&mut plan, 0).load = Some("B".into());
    assert!(check(&plan).findings[0].details(&plan).starts_with("1 unit cannot be loaded at B: shift"));
}

#[test]
fn a_unit_drives_straight_out_of_a_lane_that_is_narrower_than_a_route() {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(57.45, 0.0, 0.0)]);
    plan.place(
        DeckIndex(0),
        LotIndex(1),
        (0..5).flat_map(|row| [1.9, -1.9].map(|y| Pose::new(57.45 - 4.8 * f64::from(row), y, 0.0))),
    );
    assert_eq!(findings(&plan), []);
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(38.25, 0.0, 0.0)]);
    assert_eq!(check(&plan).findings[0].blockers().len(), 1);
}

#[test]
fn a_car_along_the_hull_has_its_margin_on_one_side() {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(57.45, 9.0, 0.0), Pose::new(30.0, -9.0, 180.0)]);
    assert_eq!(findings(&plan), []);
}

#[test]
fn the_ramp_or_the_low_place_that_stops_a_unit_is_named() {
    let mut plan = hold();
    let mut ship = Ship::clone(&plan.ship);
    ship.add_deck(ship.decks[DeckIndex(0)].clone());
    ship.ramps.push(ramp(
        "Inner",
        rectangle(50.0, -3.0, 5.0, 6.0),
        Some(RampEnd::new("2", rectangle(20.0, -3.0, 5.0, 6.0))),
    ));
    plan.set_ship(ship).unwrap();
    plan.place(DeckIndex(1), LotIndex(0), [Pose::new(40.0, 0.0, 0.0)]);
    assert_eq!(replay_some(&plan, 1), 2);
    let duct = Zone {
        id: "Duct".into(),
        outline: rectangle(20.0, -10.0, 2.0, 20.0),
        keep_clear: false,
        limits: Limits { clear_height: Some(1.59), ..Limits::default() },
    };
    let details = |change: &dyn Fn(&mut Ship)| {
        let mut plan = plan.clone();
        change(Arc::make_mut(&mut plan.ship));
        check(&plan).open().map(|finding| finding.details(&plan)).last().unwrap_or_default()
    };
    assert_eq!(
        details(&|ship| (ship.ramps[1].max_weight, ship.ramps[1].clear_height, ship.ramps[1].width) =
            (Some(1.4), Some(1.6), Some(2.3))),
        ""
    );
    assert_eq!(
        details(&|ship| ship.decks[DeckIndex(0)].zones.push(Zone {
            keep_clear: true,
            limits: Limits::default(),
            ..duct.clone()
        })),
        ""
    );
    assert_eq!(
        details(&|ship| ship.ramps[1].max_weight = Some(1.39)),
        "1 unit cannot be discharged at B: ramp Inner is too weak"
    );
    assert_eq!(
        details(&|ship| ship.ramps[0].clear_height = Some(1.59)),
        "1 unit cannot be discharged at B: ramp Stern is too low"
    );
    let too_low = details(&|ship| ship.decks[DeckIndex(0)].zones.push(duct.clone()));
    assert!(too_low.contains("too tall for deck 1 by 0.01 m near x 2"), "{too_low}");
    assert!(details(&|ship| drop(ship.ramps.pop())).contains("no ramp leads from its deck to the quay"));
}

#[test]
fn every_way_among_random_cargo_can_be_driven_and_the_blockers_clear_the_rest() {
    let (mut blocked, mut driven) = (0, 0);
    for seed in 0..14 {
        let (rng, mut plan) = (&mut Rng::with_seed(seed), hold());
        let mover = class(["HATCH", "TIPPER", "EXCAVATOR", "RT40", "PICKUP", "FARM", "SALOON"][seed as usize % 7]);
        *lot_mut(&mut plan, 0) = Lot { load: Some("A".into()), discharge: Some("B".into()), ..mover };
        for _ in 0..400 {
            let lot = LotIndex(usize::from(plan.unit_count() > 2));
            let heading = if seed % 2 == 0 || plan.lots[lot].is_towed() { 180.0 } else { between(rng, 0.0, 180.0) };
            let (inspection, pose) =
                (Inspection::new(plan.clone()), Pose::new(between(rng, 12.0, 58.0), between(rng, -9.0, 9.0), heading));
            if plan.unit_count() < 9 + 2 * seed as usize
                && inspection.deck(DeckIndex(0)).admits(inspection.profiles()[lot].at(pose), |_| false)
            {
                plan.place(DeckIndex(0), lot, [pose]);
            }
        }
        let verdict = check(&plan);
        let stuck: usize = verdict.open().map(|finding| finding.units.len()).sum();
        let ways = replay_some(&plan, 1);
        assert_eq!(ways + stuck, 2 * plan.unit_count(), "seed {seed}: the verdict and the routes disagree");
        (blocked, driven) = (blocked + stuck, driven + 3 - stuck.min(3));

        let is_cargo_alone =
            verdict.open().all(|finding| !finding.details(&plan).contains(';') && !finding.blockers().is_empty());
        plan.remove(&verdict.open().flat_map(|finding| finding.blockers()).copied().collect());
        assert!(!is_cargo_alone || findings(&plan).is_empty(), "seed {seed}");
    }
    assert!(blocked > 5 && driven > 5, "{blocked} and {driven}");
}

#[test]
fn the_replay_itself_refuses_a_way_that_slips_or_touches() {
    let (plan, port) = (behind_a_row(2.4), Some(PortIndex(1)));
    let placement = plan.unit(UnitId(1)).unwrap();
    let mut route = way_out(&Inspection::new(plan.clone()), &Ways::default(), placement, port);
    assert_eq!(replay(&plan, placement, port, &route), Ok(()));
    assert!(replay(&behind_a_row(1.0), placement, port, &route).unwrap_err().contains("touches"));
    route.drives[0].poses[9].at.y += 0.05;
    assert_eq!(replay(&plan, placement, port, &route).unwrap_err(), "it slips sideways");
}

/// A deck that is no more than the ground of a random drive with 0.25 m to spare, and the unit at its start.
fn corridor(rng: &mut Rng, lot: Lot) -> Plan {
    let (half, tractor) = (
        point(lot.length, lot.width.max(if lot.is_towed() { 2.5 } else { 0.0 })) / 2.0,
        if lot.is_towed() { 3.0 } else { 0.0 },
    );
    let body = Bounds { min: -half, max: half + point(tractor, 0.0) }.shifted(point(0.3 * lot.length, 0.0)).grown(0.27);
    let mut moves = vec![(between(rng, 2.0, 8.0), 0.0)];
    let (mut sense, mut changes) = (1.0, 0);
    for _ in 0..rng.usize(2..5) {
        if changes < 2 && rng.u8(..4) == 0 {
            (sense, changes) = (-sense, changes + 1);
        }
        let curvature = if rng.bool() { 1.0 } else { -1.0 } / (lot.radius().max(2.0) * between(rng, 1.0, 2.0));
        moves.extend([
            (sense * between(rng, 0.5, 1.5) / curvature.abs(), curvature),
            (sense * between(rng, 1.0, 6.0), 0.0),
        ]);
    }
    moves.push((sense * (lot.length + 12.0), 0.0));
    let (mut axle, mut swept) = (Frame { origin: Point::ZERO, forward: Point::X }, Vec::new());
    let covered = |axle: Frame| body.corners().map(|corner| axle.to_deck(corner));
    for (run, curvature) in moves {
        let steps = if curvature == 0.0 { 1.0 } else { (run.abs() / 0.1).ceil() };
        for _ in 0..steps as u32 {
            let half_turn = Point::from_angle(curvature * run / steps / 2.0);
            let chord = axle.forward.rotate(half_turn);
            let next = Frame { origin: axle.origin + chord * run / steps, forward: chord.rotate(half_turn) };
            swept
                .push(Region::within(&deckplan::geometry::convex_hull(covered(axle).into_iter().chain(covered(next)))));
            axle = next;
        }
    }
    let as_ring = |points: Vec<Point>| Ring::new(points.into_iter().map(|p| p.map(round_to_mm)).collect()).unwrap();
    let mut rings = Region::union(swept).simplified(0.01).rings().map(as_ring).collect::<Vec<_>>().into_iter();
    let mut deck = Deck::new("1", rings.next().unwrap());
    deck.holes.extend(rings);
    let end = if sense > 0.0 { body.max.x - 0.03 } else { body.min.x + 0.03 };
    let corners =
        [(end, body.min.y), (end, body.max.y), (end - 3.0 * sense, body.max.y), (end - 3.0 * sense, body.min.y)];
    let corners = corners.map(|(x, y)| axle.to_deck(point(x, y - 0.015 * y.signum())).map(round_to_mm));
    let mut exit = ramp("Exit", as_ring(corners.to_vec()), None);
    exit.from.mouth = Some(Segment::new(corners[0], corners[1]));
    let start = Pose::new(0.3 * lot.length, 0.0, 0.0);
    let mut plan = plan_on(deck, [lot]);
    Arc::make_mut(&mut plan.ship).ramps.push(exit);
    plan.place(DeckIndex(0), LotIndex(0), [start]);
    plan
}

#[test]
fn a_way_is_found_through_every_corridor_that_was_built_round_a_drive() {
    let classes = ["HATCH", "PICKUP", "VAN", "TIPPER", "BUS", "SEMI", "RT62", "EXCAVATOR"];
    let is_missed = |&seed: &u64| {
        let plan = corridor(&mut Rng::with_seed(seed), class(classes[seed as usize % classes.len()]));
        replay_some(&plan, 1) != 1
    };
    assert_eq!((0..120).filter(is_missed).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn every_sample_deck_is_reached_by_all_that_its_ramps_admit() {
    let mut unreached = Vec::new();
    for sample in &samples::SHIPS {
        let mut plan = Plan::new(sample.ship());
        // Only the turns are in question, so no deck is too low or too weak.
        for deck in Arc::make_mut(&mut plan.ship).decks.iter_mut() {
            (deck.limits, deck.zones, deck.panels) = Default::default();
        }
        plan.lots = Arc::new(samples::CATALOGUE.iter().cloned().collect());
        let (inspection, ways) = (Inspection::new(plan), Ways::default());
        let call = ways.at(&inspection, None);
        for (deck, lot) in inspection.decks().flat_map(|deck| inspection.profiles().keys().map(move |lot| (deck, lot)))
        {
            let poses = (0..40).map(|step| {
                Pose::new(150.0 - 2.0 * f64::from(step / 2), if step % 2 == 0 { -2.5 } else { 3.0 }, 180.0)
            });
            let pose = poses.into_iter().find(|&pose| deck.structure_admits(deck.profiles[lot].at(pose))).unwrap();
            let is_admitted = call.ramps_to_quay(lot, deck.deck).is_some();
            let has_way = || call.ways(deck.deck, &[Placement::new(deck.deck, lot, pose).unit])[0].is_some();
            if is_admitted && !has_way() {
                unreached.push(format!("{} on deck {} of {}", deck.plan.lots[lot].id, deck.own().id, sample.stem));
            }
        }
    }
    assert_eq!(unreached, [""; 0]);
}

#[test]
fn a_ramp_is_entered_only_through_its_mouth() {
    let mut plan = hold();
    let ship = Arc::make_mut(&mut plan.ship);
    ship.ramps[0] = ramp("Side", rectangle(20.0, -10.0, 4.0, 8.0), None);
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(50.0, 0.0, 0.0)]);
    assert_eq!((findings(&plan), replay_some(&plan, 1)), (vec![], 2));
    // Most of the landing stays free.
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(22.0, -9.0, 0.0)]);
    assert_eq!(check(&plan).open().next().unwrap().details(&plan), "1 unit cannot be discharged at B: shift 2");
}

#[test]
fn a_towed_unit_needs_room_for_its_tractor() {
    let mut plan = hold();
    *lot_mut(&mut plan, 0) = Lot { load: Some("A".into()), discharge: Some("B".into()), ..class("RT40") };
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(53.0, 0.0, 180.0), Pose::new(53.0, 6.0, 0.0)]);
    assert_eq!(findings(&plan), vec![(Rule::Blocked, vec![2]); 2]);
    assert!(check(&plan).findings[0].details(&plan).contains("its tractor"));
}

#[test]
fn weak_ground_on_the_way_stops_a_unit() {
    let mut plan = hold();
    let limits = Limits { max_load: Some(0.1), ..Limits::default() };
    deck_mut(&mut plan).zones.push(Zone {
        id: "Hatch".into(),
        outline: rectangle(20.0, -10.0, 2.0, 20.0),
        keep_clear: false,
        limits,
    });
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(50.0, 0.0, 0.0)]);
    assert!(check(&plan).findings[0].details(&plan).contains("too heavy for deck 1"));
}

pub fn waived(plan: Plan) -> Plan {
    let (finding, mut editor) = (check(&plan).findings[0].clone(), Editor::new(plan));
    editor.waive(&finding, Some("It is shifted on the day".into()));
    editor.plan().clone()
}

#[test]
fn a_waiver_holds_for_its_own_blockers_alone_and_survives_renaming() {
    let plan = waived(behind_a_row(1.0));
    let open = |plan: &Plan| check(plan).open().count();
    assert_eq!((open(&plan), check(&plan).findings.len()), (0, 1));
    assert_eq!(parse_plan(&format::plan_text(&plan)), plan);

    let mut renamed = plan.clone();
    renamed.set_lot(LotIndex(0), Lot { id: "first off".into(), ..plan.lots[LotIndex(0)].clone() });
    renamed
        .set_ports(
            [("A", "A"), ("B", "Bremen"), ("C", "C")].map(|(old, new)| (Some(old.into()), Port::new(new))).to_vec(),
        )
        .unwrap();
    assert_eq!(open(&renamed), 0);

    let (mut swapped, blocker) = (plan.clone(), check(&plan).findings[0].blockers()[0]);
    swapped.remove(&[blocker].into_iter().collect());
    swapped.add_copies(plan.unit(blocker));
    assert_eq!(open(&swapped), 1);

    let mut too_low = plan.clone();
    Arc::make_mut(&mut too_low.ship).ramps[0].clear_height = Some(1.0);
    assert!(check(&too_low).findings.iter().all(|finding| finding.waived.is_none()));
}

#[test]
fn a_version_1_waiver_is_given_the_cars_that_block_now_and_no_heavy_cargo() {
    for (weight, holds) in [(1.4, true), (5.0, false)] {
        let mut plan = behind_a_row(1.0);
        lot_mut(&mut plan, 1).weight = Some(weight);
        let mut plan = waived(plan);
        (Arc::make_mut(&mut plan.waivers)[0].blockers, plan.heavy_gaps) = (None, None);
        let old = format::plan_text(&plan).replace("version: 2", "version: 1");
        assert_eq!(check(&parse_plan(&old)).is_clear(), holds);
    }
}

#[test]
fn a_stale_answer_is_never_shown() {
    let mut editor = Editor::new(behind_a_row(1.7));
    let (asked_at, answer) = (editor.revision(), check(editor.plan()).findings);
    assert!(editor.needs_blocked() && editor.verdict().headline().contains("checking"));
    editor.select([UnitId(1)]);
    editor.arrange(Arrangement::Shift(point(-40.0, 0.0)));
    editor.set_blocked(asked_at, answer);
    assert!(editor.needs_blocked() && editor.verdict().findings.is_empty());
    editor.undo();
    assert!(!editor.needs_blocked() && editor.verdict().findings.len() == 1);

    // A ghost can free nobody, but it may block more.
    editor.start_placing(car());
    editor.move_to(pointer(&editor, 0, (15.0, 0.0)));
    assert!(editor.verdict().is_checking && editor.verdict().open().any(|finding| finding.rule == Rule::Blocked));
}
