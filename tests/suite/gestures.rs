use std::sync::Arc;

use deckplan::editor::*;
use deckplan::fill::move_clear;
use deckplan::format::{cargo_text, parse_cargo};
use deckplan::geometry::{Pose, point};
use deckplan::model::*;
use deckplan::progress::Progress;

use crate::support::*;

fn editor(poses: &[(f64, f64, f64)], snapping: bool, stop_at_contact: bool) -> Editor {
    let mut editor = Editor::new(barge(poses));
    editor.aids = Aids { flowing: false, snapping, stop_at_contact };
    editor
}

fn plain(poses: &[(f64, f64, f64)]) -> Editor {
    editor(poses, false, false)
}

fn selected(editor: &Editor) -> Vec<u64> {
    editor.selection().units.iter().map(|placement| placement.unit.id.0).collect()
}

fn poses(editor: &Editor) -> Vec<(f64, f64, f64)> {
    editor.plan().units().map(|placement| pose(editor, placement.unit.id.0)).collect()
}

#[test]
fn a_ghost_is_checked_before_the_click_and_its_lot_comes_with_it() {
    let mut editor = plain(&[(10.0, 0.0, 0.0)]);
    editor.start_placing(class("BUS"));
    editor.move_to(pointer(&editor, 0, (12.0, 0.0)));
    assert_eq!((editor.verdict().findings[0].rule, editor.plan().unit_count()), (Rule::Overlap, 1));
    editor.turn(90.0);
    click(&mut editor, (30.0004, 1.0));
    assert_eq!((pose(&editor, 2), editor.plan().lots.len()), ((30.0, 1.0, 90.0), 2));
    editor.undo();
    assert_eq!(editor.plan(), &barge(&[(10.0, 0.0, 0.0)]));
}

#[test]
fn a_drag_shows_its_findings_at_once_and_esc_leaves_redo_intact() {
    let mut editor = plain(&[(10.0, 0.0, 0.0), (20.0, 0.0, 0.0)]);
    drag(&mut editor, (20.0, 0.0), (30.0, 0.0));
    editor.undo();
    editor.press(pointer(&editor, 0, (21.0, 0.5)));
    editor.move_to(pointer(&editor, 0, (15.0, 0.5)));
    assert_eq!(editor.verdict().findings[0].details(editor.plan()), "0.90 m², 0.50 m deep");
    editor.back_out();
    editor.release(pointer(&editor, 0, (15.0, 0.5)));
    assert!(editor.verdict().is_clear() && pose(&editor, 2) == (20.0, 0.0, 0.0));
    editor.redo();
    assert_eq!(pose(&editor, 2), (30.0, 0.0, 0.0));
}

#[test]
fn esc_backs_out_one_level_at_a_time() {
    let mut editor = plain(&[(10.0, 0.0, 0.0)]);
    click(&mut editor, (10.0, 0.0));
    editor.set_tool(Tool::Measure);
    drag(&mut editor, (1.0, 1.0), (4.0, 5.0));
    assert!(matches!(*editor.gesture(), Gesture::Tape { from, to, .. } if from.at.distance(to) == 5.0));
    let mut levels = Vec::new();
    for _ in 0..3 {
        editor.back_out();
        levels.push((editor.tool().clone(), selected(&editor).len()));
    }
    assert_eq!(levels, [(Tool::Measure, 1), (Tool::Select, 1), (Tool::Select, 0)]);
}

#[test]
fn clicks_and_boxes_select() {
    let mut editor = plain(&[(10.0, 0.0, 0.0), (14.8, 0.0, 0.0), (40.0, 0.0, 0.0)]);
    drag(&mut editor, (5.0, 3.0), (15.0, -3.0));
    assert_eq!(selected(&editor), [1]);
    drag(&mut editor, (15.0, 3.0), (5.0, -3.0));
    assert_eq!(selected(&editor), [1, 2]);
    for (x, expected) in [(40.0, vec![1, 2, 3]), (10.0, vec![2, 3])] {
        let shifted = Pointer { shift: true, ..pointer(&editor, 0, (x, 0.0)) };
        editor.press(shifted);
        editor.release(shifted);
        assert_eq!(selected(&editor), expected);
    }
    editor.double_click(pointer(&editor, 0, (10.0, 0.0)));
    assert_eq!(selected(&editor), [1, 2]);
    click(&mut editor, (25.0, 5.0));
    assert!(selected(&editor).is_empty() && editor.undo_name().is_none());
}

#[test]
fn shift_locks_the_axis_alt_copies_and_r_turns_in_mid_drag() {
    let mut editor = plain(&[(10.0, 0.0, 0.0)]);
    editor.press(pointer(&editor, 0, (10.0, 0.0)));
    editor.release(Pointer { shift: true, ..pointer(&editor, 0, (20.0, 3.0)) });
    editor.press(Pointer { alt: true, ..pointer(&editor, 0, (20.0, 0.0)) });
    editor.move_to(pointer(&editor, 0, (30.0, 4.0)));
    editor.turn(-90.0);
    editor.release(pointer(&editor, 0, (31.0, 4.0)));
    assert_eq!(poses(&editor), [(20.0, 0.0, 0.0), (31.0, 4.0, 270.0)]);
}

#[test]
fn a_drag_takes_units_to_another_deck() {
    let mut plan = barge(&[(10.0, 0.0, 0.0)]);
    let mut ship = Ship::clone(&plan.ship);
    ship.add_deck(ship.decks[DeckIndex(0)].clone());
    plan.set_ship(ship).unwrap();
    let mut editor = Editor::new(plan);
    editor.press(pointer(&editor, 0, (10.0, 0.0)));
    editor.release(pointer(&editor, 1, (12.0, 1.0)));
    assert_eq!((editor.plan().unit(UnitId(1)).unwrap().deck, pose(&editor, 1)), (DeckIndex(1), (12.0, 1.0, 0.0)));
}

#[test]
fn the_handle_turns_about_the_centre_and_with_shift_in_steps() {
    for (shift, heading) in [(false, 38.66), (true, 45.0)] {
        let mut editor = plain(&[(10.0, 0.0, 0.0)]);
        click(&mut editor, (10.0, 0.0));
        editor.press(Pointer { at: editor.handle(0.05).unwrap().1, pixel: 0.05, ..Pointer::default() });
        editor.release(Pointer { shift, ..pointer(&editor, 0, (15.0, 4.0)) });
        assert_eq!(pose(&editor, 1), (10.0, 0.0, heading));
    }
}

#[test]
fn a_run_of_nudges_is_one_step() {
    let mut editor = plain(&[(10.0, 0.0, 0.0)]);
    let saved = editor.revision();
    click(&mut editor, (10.0, 0.0));
    (0..5).for_each(|_| editor.nudge(point(0.01, 0.0)));
    assert_eq!(pose(&editor, 1), (10.05, 0.0, 0.0));
    editor.undo();
    assert_eq!((pose(&editor, 1), editor.revision(), editor.undo_name()), ((10.0, 0.0, 0.0), saved, None));
}

#[test]
fn snapping_keeps_the_gaps_lines_up_with_the_row_and_ctrl_suspends_it() {
    let mut editor = editor(&[(10.0, 0.0, 0.0), (40.0, 5.0, 0.0)], true, false);
    editor.press(pointer(&editor, 0, (40.0, 5.0)));
    for (at, ctrl, expected) in [
        ((14.6, 0.2), false, (14.8, 0.0, 0.0)),
        ((10.2, 2.1), false, (10.0, 1.9, 0.0)),
        ((2.3, -9.2), false, (2.55, -9.0, 0.0)),
        ((14.6, 0.2), true, (14.6, 0.2, 0.0)),
    ] {
        editor.move_to(Pointer { ctrl, ..pointer(&editor, 0, at) });
        assert_eq!(
            (pose(&editor, 2), editor.carry().unwrap().guides.is_empty(), editor.verdict().is_clear()),
            (expected, ctrl, !ctrl)
        );
    }
}

#[test]
fn a_car_snaps_parallel_to_a_slanting_hull() {
    let mut plan = barge(&[(20.0, 0.0, 0.0)]);
    deck_mut(&mut plan).outline = ring(&[(0.0, -10.0), (60.0, -10.0), (60.0, 4.0), (0.0, 10.0)]);
    let mut editor = Editor::new(plan);
    drag(&mut editor, (20.0, 0.0), (30.0, 6.1));
    assert!(pose(&editor, 1).2 == 354.29 && editor.verdict().is_clear(), "{:?}", pose(&editor, 1));
}

#[test]
fn a_snapped_unit_has_no_finding_against_what_it_snapped_to() {
    let (rng, mut snapped) = (&mut fastrand::Rng::with_seed(3), 0);
    for _ in 0..1_500 {
        let heading = between(rng, 0.0, 360.0);
        let own = if rng.bool() { heading } else { between(rng, 0.0, 360.0) };
        let mut editor = editor(&[(30.0, 0.0, heading), (50.0, 0.0, own)], true, false);
        editor.press(pointer(&editor, 0, (50.0, 0.0)));
        editor.move_to(pointer(&editor, 0, (between(rng, 25.0, 35.0), between(rng, -5.0, 5.0))));
        if !editor.carry().unwrap().guides.is_empty() {
            snapped += 1;
            assert_eq!(editor.verdict().findings, []);
        }
    }
    assert!(snapped > 200, "{snapped}");
}

#[test]
fn stop_at_contact_stops_slides_and_never_tunnels() {
    let mut editor = editor(&[(30.0, 0.0, 0.0), (10.0, 0.0, 0.0)], false, true);
    editor.press(pointer(&editor, 0, (10.0, 0.0)));
    for (to, expected) in [
        ((55.0, 0.0), (25.2, 0.0)),
        ((55.0, 1.0), (25.2, 1.0)),
        ((20.0, 11.5), (20.0, 9.0)),
        ((500.0, 11.5), (57.45, 9.0)),
    ] {
        editor.move_to(pointer(&editor, 0, to));
        assert_eq!(pose(&editor, 2), (expected.0, expected.1, 0.0));
    }
}

#[test]
fn with_stop_at_contact_no_drag_or_turn_makes_a_finding() {
    let rng = &mut fastrand::Rng::with_seed(4);
    let mut plan = plan_on(generate::deck(rng, 0, 70.0, 9.0), [car(), class("EXCAVATOR")]);
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(20.0, 0.0, 20.0), Pose::new(32.0, 0.0, 0.0)]);
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(44.0, 0.0, 0.0)]);
    let mut editor = Editor::new(plan);
    editor.aids.stop_at_contact = true;
    for step in 0..400 {
        let (x, y, _) = pose(&editor, rng.u64(1..4));
        editor.press(pointer(&editor, 0, (x, y)));
        (0..3)
            .for_each(|_| editor.move_to(pointer(&editor, 0, (between(rng, -20.0, 90.0), between(rng, -15.0, 15.0)))));
        editor.release(editor.pointer().unwrap());
        editor.turn(between(rng, -90.0, 90.0));
        assert_eq!(editor.verdict().findings, [], "step {step}");
    }
    assert!(editor.undo_name().is_some());
}

#[test]
fn move_clear_takes_the_shortest_way_and_names_what_it_cannot_help() {
    let mut editor = plain(&[(10.0, 0.0, 0.0), (14.0, 0.2, 0.0), (30.0, 9.5, 0.0), (100.0, 0.0, 0.0)]);
    let cleared = move_clear(editor.committed(), &editor.units_to_clear(), &Progress::default()).unwrap();
    editor.accept_cleared(editor.revision(), cleared);
    assert_eq!(poses(&editor), [(10.0, 0.0, 0.0), (14.8, 0.2, 0.0), (30.0, 9.0, 0.0), (100.0, 0.0, 0.0)]);
    assert!(matches!(editor.take_notice(), Some(Notice::Refused(text)) if text.contains("Could not help 4")));
    editor.undo();
    assert_eq!(editor.undo_name(), None);
}

#[test]
fn move_clear_finds_a_slot_that_fits_exactly_and_adds_no_finding() {
    let grid = (0..120)
        .filter(|&slot| slot != 55)
        .map(|slot| (2.55 + 4.8 * f64::from(slot / 10), -9.0 + 1.9 * f64::from(slot % 10), 0.0));
    let editor = plain(&grid.chain([(40.0, 1.0, 0.0), (33.0, 1.0, 0.0)]).collect::<Vec<_>>());
    let cleared =
        move_clear(editor.committed(), &[120, 121].map(UnitId).into_iter().collect(), &Progress::default()).unwrap();
    assert_eq!((cleared.moved[0].unit.pose, cleared.stuck), (Pose::new(26.55, 0.5, 0.0), vec![UnitId(120)]));
}

#[test]
fn blocks_are_turned_mirrored_aligned_and_closed_up() {
    for (arrangement, expected) in [
        (Arrangement::Turn(90.0), [(15.5, -2.5, 90.0), (14.5, 7.5, 90.0)]),
        (Arrangement::TurnEach(7.0), [(10.0, 2.0, 7.0), (20.0, 3.0, 7.0)]),
        (Arrangement::Reverse, [(10.0, 2.0, 180.0), (20.0, 3.0, 180.0)]),
        (Arrangement::Mirror, [(10.0, -2.0, 0.0), (20.0, -3.0, 0.0)]),
        (Arrangement::Align(Edge::Port), [(10.0, 3.0, 0.0), (20.0, 3.0, 0.0)]),
        (Arrangement::CloseUp, [(10.0, 2.0, 0.0), (14.8, 2.0, 0.0)]),
    ] {
        let mut editor = plain(&[(10.0, 2.0, 0.0), (20.0, 3.0, 0.0)]);
        editor.select_where(|_| true);
        editor.arrange(arrangement);
        assert_eq!(poses(&editor), expected, "{arrangement:?}");
    }
}

#[test]
fn repeat_and_duplicate_keep_the_gaps() {
    let mut editor = plain(&[(20.0, -3.0, 20.0)]);
    editor.select_where(|_| true);
    editor.repeat(Repeat { along: 3, across: 2 });
    editor.duplicate();
    assert_eq!((editor.plan().unit_count(), editor.verdict().findings.len()), (12, 0));
    editor.repeat(Repeat { along: 30_000, across: 30_000 });
    assert!(matches!(editor.take_notice(), Some(Notice::Refused(text)) if text.contains("250,000")));
}

#[test]
fn locked_units_stay_and_deleted_ids_are_not_used_again() {
    let mut editor = plain(&[(10.0, 0.0, 0.0), (20.0, 0.0, 0.0)]);
    click(&mut editor, (10.0, 0.0));
    editor.toggle_lock();
    drag(&mut editor, (10.0, 0.0), (30.0, 0.0));
    editor.select_where(|_| true);
    editor.return_to_quay();
    assert_eq!(poses(&editor), [(10.0, 0.0, 0.0)]);
    editor.duplicate();
    assert_eq!(selected(&editor), [3]);
}

#[test]
fn units_are_pasted_into_another_plan_with_their_lots() {
    let mut from = plain(&[(10.0, 0.0, 0.0), (14.8, 0.0, 0.0)]);
    from.change("Ports", |plan| {
        (plan.ports, lot_mut(plan, 0).load) = (Arc::new(Port::list("A").into()), Some("A".into()))
    });
    from.select_where(|_| true);
    let mut to = plain(&[]);
    to.change("Another car", |plan| lot_mut(plan, 0).length = 5.0);
    for x in [20.0, 40.0] {
        to.paste(parse_cargo(&cargo_text(&from.copy().unwrap())).unwrap());
        click(&mut to, (x, 2.0));
    }
    assert_eq!(poses(&to)[..2], [(17.6, 2.0, 0.0), (22.4, 2.0, 0.0)]);
    assert_eq!(
        (&to.plan().lots.raw[1..], to.plan().placed().raw),
        (&[Lot { id: "car-1".into(), ..car() }][..], vec![0, 4])
    );
}

#[test]
fn units_from_two_decks_are_pasted_on_two_and_a_cut_leaves_locked_ones() {
    let mut plan = Plan { lots: Arc::new(vec![car()].into()), ..sample_ship() };
    [9, 8, 8]
        .into_iter()
        .zip([50.0, 50.0, 60.0])
        .for_each(|(deck, x)| _ = plan.place(DeckIndex(deck), LotIndex(0), [Pose::new(x, 1.0, 0.0)]));
    let mut editor = Editor::new(plan);
    editor.select([UnitId(3)]);
    editor.toggle_lock();
    editor.select_where(|_| true);
    let cargo = parse_cargo(&cargo_text(&editor.cut().unwrap())).unwrap();
    editor.paste(cargo.clone());
    let over_deck = pointer(&editor, 6, (70.0, -2.0));
    editor.press(over_deck);
    editor.release(over_deck);
    let places: Vec<_> = editor.plan().units().map(|placement| (placement.deck, placement.unit.pose.at)).collect();
    assert_eq!(
        places,
        [(DeckIndex(5), point(70.0, -2.0)), (DeckIndex(6), point(70.0, -2.0)), (DeckIndex(8), point(60.0, 1.0))]
    );

    // Over the lowest deck they can go no lower, and stay within the hull.
    editor.paste(cargo.clone());
    editor.move_to(pointer(&editor, 0, (100.0, 1.0)));
    let held: Vec<_> =
        editor.carry().unwrap().units.iter().map(|placement| (placement.deck, placement.unit.pose.at)).collect();
    assert_eq!(held, [(DeckIndex(1), point(100.0, 1.0)), (DeckIndex(0), point(100.0, 1.0))]);

    let mut one_deck = plain(&[]);
    one_deck.paste(cargo);
    assert_eq!(one_deck.take_notice(), Some(Notice::Refused("These units span more decks than the ship has.".into())));
}

#[test]
fn no_ghost_overlaps_the_unit_that_has_just_been_placed() {
    let mut editor = plain(&[]);
    editor.start_placing(car());
    click(&mut editor, (10.0, 0.0));
    editor.move_to(pointer(&editor, 0, (10.1, 0.0)));
    assert!(editor.carry().is_none() && editor.verdict().findings.is_empty());
    editor.move_to(pointer(&editor, 0, (20.0, 0.0)));
    assert_eq!(pose(&editor, 2), (20.0, 0.0, 0.0));
}

#[test]
fn what_is_ashore_cannot_be_picked_and_ports_cannot_pass_a_discharge() {
    let mut editor = plain(&[(10.0, 0.0, 0.0)]);
    editor.change("Ports", |plan| {
        plan.ports = Arc::new(Port::list("A B").into());
        *lot_mut(plan, 0) = Lot { load: Some("A".into()), discharge: Some("B".into()), ..car() };
    });
    editor.change_filter(|filter| filter.leg = Some(Leg(2)));
    editor.select_where(|_| true);
    assert!(selected(&editor).is_empty());

    let rotation = |ids: [(&str, &str); 2]| ids.map(|(old, new)| (Some(old.to_owned()), Port::new(new))).to_vec();
    let refusal = editor.edit("Ports", |plan| plan.set_ports(rotation([("B", "B"), ("A", "A")]))).unwrap_err();
    assert!(matches!(refusal.cause, Cause::PortOrder { .. }));
    editor.edit("Ports", |plan| plan.set_ports(rotation([("A", "B"), ("B", "C")]))).unwrap();
    assert_eq!(editor.plan().lots[LotIndex(0)].route(), "B/C");
}
