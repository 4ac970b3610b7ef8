//! Working by the block, with no window.

use std::sync::Arc;

use deckplan::check::{Inspection, check};
use deckplan::editor::{Aids, Editor, Notice, Pointer, Tool};
use deckplan::fill::{swap, tidy};
use deckplan::format::samples;
use deckplan::geometry::{Point, Pose, point};
use deckplan::model::{Deck, Lot, Plan, UnitSet};
use deckplan::progress::Progress;
use deckplan::summary;
use egui::{Key, Modifiers};
use itertools::iproduct;

use crate::support::driver::Driver;
use crate::support::*;
use crate::voyage::STOWED;

fn rows(x: f64, along: u32, across: u32) -> Vec<Pose> {
    iproduct!(0..along, 0..across)
        .map(|(row, lane)| Pose::new(x + 4.8 * f64::from(row), -9.0 + 1.9 * f64::from(lane), 0.0))
        .collect()
}

/// The barge with 40 of 50 booked cars in a block, and under it a deck of 30 × 10 m that takes 30.
fn two_decks() -> Plan {
    let mut plan = barge(&[]);
    let mut ship = (*plan.ship).clone();
    ship.decks.push(Deck::new("2", rectangle(0.0, -5.0, 30.0, 10.0)));
    plan.set_ship(ship).unwrap();
    lot_mut(&mut plan, 0).count = Some(50);
    plan.place(DeckIndex(0), LotIndex(0), rows(2.55, 5, 8));
    plan
}

fn take_block(editor: &mut Editor, deck: usize, at: (f64, f64), adds: bool) {
    editor.double_click(Pointer { shift: adds, ..pointer(editor, deck, at) });
}

fn drag_to(editor: &mut Editor, from: (f64, f64), deck: usize, to: (f64, f64)) {
    editor.press(pointer(editor, 0, from));
    editor.release(pointer(editor, deck, to));
}

fn ids(plan: &Plan) -> UnitSet {
    plan.units().map(|own| own.unit.id).collect()
}

fn by_deck(plan: &Plan) -> Vec<usize> {
    plan.stow.iter().map(|units| units.len()).collect()
}

fn blocks_on(plan: &Plan, deck: usize) -> Vec<usize> {
    summary::blocks(Inspection::new(plan.clone()).deck(DeckIndex(deck)), |_| true)
        .iter()
        .map(|block| block.units.len())
        .collect()
}

#[track_caller]
fn assert_is_one_clean_step(editor: &mut Editor, before: &Plan) {
    assert_eq!(findings(editor.plan()), []);
    editor.undo();
    assert_eq!((&editor.plan().stow, editor.undo_name()), (&before.stow, None));
}

#[test]
fn a_block_flows_into_the_free_ground_and_what_does_not_fit_stays() {
    let before = two_decks();
    let mut editor = Editor::new(before.clone());
    take_block(&mut editor, 0, (2.5, -9.0), false);
    editor.press(pointer(&editor, 0, (2.5, -9.0)));
    editor.move_to(pointer(&editor, 1, (15.0, 0.0)));
    assert_eq!(editor.carry().unwrap().fit(), Some((30, 40)));
    editor.release(pointer(&editor, 1, (15.0, 0.0)));
    assert_eq!((by_deck(editor.plan()), ids(editor.plan())), (vec![10, 30], ids(&before)));
    assert_eq!(editor.take_notice(), Some(Notice::Refused("30 of 40 fit there. 10 stayed where they were.".into())));
    assert_is_one_clean_step(&mut editor, &before);
}

#[test]
fn with_flow_off_or_picked_by_hand_a_block_keeps_its_shape() {
    let mut rigid = Editor::new(two_decks());
    rigid.set_aids(Aids { flowing: false, ..Aids::default() });
    take_block(&mut rigid, 0, (2.5, -9.0), false);
    let mut by_hand = Editor::new(two_decks());
    drag(&mut by_hand, (-1.0, -11.0), (30.0, 9.0));
    for editor in [&mut rigid, &mut by_hand] {
        drag_to(editor, (2.5, -9.0), 1, (5.0, -3.0));
        assert!(by_deck(editor.plan()) == [0, 40] && !editor.verdict().is_clear());
    }
}

#[test]
fn a_block_is_split_along_a_line_or_by_a_count() {
    let before = two_decks();
    let mut editor = Editor::new(before.clone());
    editor.set_tool(Tool::Split);
    drag(&mut editor, (14.5, -11.0), (14.5, 8.0));
    let put_down = pointer(&editor, 1, (15.0, 0.0));
    editor.press(put_down);
    editor.release(put_down);
    assert_eq!((by_deck(editor.plan()), ids(editor.plan())), (vec![24, 16], ids(&before)));
    assert_is_one_clean_step(&mut editor, &before);

    take_block(&mut editor, 0, (2.5, -9.0), false);
    editor.split_off(8);
    click(&mut editor, (50.0, 0.0));
    assert_eq!(blocks_on(editor.plan(), 0), [32, 8]);
    assert_is_one_clean_step(&mut editor, &before);
}

#[test]
fn an_edge_takes_rows_from_the_quay_and_gives_them_back() {
    let before = two_decks();
    for (to, units, said) in [
        (29.0, 48, "8 units from the quay."),
        (50.0, 50, "10 units from the quay."),
        (15.0, 24, "16 units back to the quay."),
    ] {
        let mut editor = Editor::new(before.clone());
        take_block(&mut editor, 0, (2.5, -9.0), false);
        let (handle, _) = editor.edge_handles(0.05).into_iter().find(|&(_, outward)| outward == Point::X).unwrap();
        editor.press(Pointer { at: handle, pixel: 0.05, ..Pointer::default() });
        editor.release(pointer(&editor, 0, (to, 0.0)));
        assert_eq!((blocks_on(editor.plan(), 0), editor.take_notice()), (vec![units], Some(Notice::Done(said.into()))));
        assert_eq!(editor.selection().units.len(), units);
        assert_is_one_clean_step(&mut editor, &before);
    }
}

fn two_blocks() -> Plan {
    let mut plan = two_decks();
    let vans = plan.add_lot(Lot { id: "van".into(), length: 5.0, width: 2.0, ..car() });
    plan.place(DeckIndex(1), vans, iproduct!([3.0, 8.3, 13.6], [-3.0, 0.0, 3.0]).map(|(x, y)| Pose::new(x, y, 0.0)));
    plan
}

#[test]
fn two_blocks_change_places_and_no_unit_is_lost() {
    let before = two_blocks();
    let mut editor = Editor::new(before.clone());
    take_block(&mut editor, 0, (2.5, -9.0), false);
    take_block(&mut editor, 1, (3.0, 0.0), true);
    let swapped =
        swap(editor.committed(), editor.selected_blocks().try_into().unwrap(), &Progress::default()).unwrap().unwrap();
    editor.accept_rearranged("Swap", editor.revision(), swapped);
    assert_eq!(
        (blocks_on(editor.plan(), 0), blocks_on(editor.plan(), 1), ids(editor.plan())),
        (vec![10, 9], vec![30], ids(&before))
    );
    assert_is_one_clean_step(&mut editor, &before);
}

#[test]
fn a_swap_takes_three_actions_in_the_window() {
    let mut window = Driver::on(two_blocks());
    take_block(window.harness.state_mut().editor_mut(), 0, (2.5, -9.0), false);
    take_block(window.harness.state_mut().editor_mut(), 1, (3.0, 0.0), true);
    window.key(Modifiers::NONE, Key::X).expect("Moved");
    assert_eq!(by_deck(window.plan()), [19, 30]);
}

#[test]
fn tidying_closes_gaps_and_straightens_edges() {
    let mut plan = two_decks();
    let every_third = plan.units().step_by(3).map(|own| own.unit.id).collect();
    plan.remove(&every_third);
    let askew: Vec<_> = plan.units().map(|own| own.at(own.unit.pose.shifted(point(9.0, 0.5)))).collect();
    plan.relocate(askew);
    let tidied = tidy(&Inspection::new(plan.clone()), DeckIndex(0), &Progress::default()).unwrap();
    let furthest = tidied.units().map(|own| own.unit.pose.at.x).fold(0.0, f64::max);
    assert!(furthest < 13.0 && check(&tidied).is_clear(), "{furthest}");
    assert_eq!((blocks_on(&tidied, 0), ids(&tidied)), (vec![26], ids(&plan)));
}

#[test]
fn the_panels_over_a_unit_that_is_too_tall_are_raised_unless_they_are_loaded() {
    let mut plan = Plan::new(samples::ship("pctc-6500").unwrap());
    let [main, above] = ["5", "6"].map(|id| plan.ship.deck_index(id).unwrap());
    let (tipper, car) = (plan.add_lot(class("TIPPER")), plan.add_lot(class("CITY")));
    plan.place(main, tipper, [Pose::new(122.0, 0.0, 0.0)]);
    let mut editor = Editor::new(plan.clone());
    let finding = editor.verdict().findings[0].clone();
    editor.raise_panels(&finding);
    assert_eq!(
        (finding.rule, findings(editor.plan()).iter().filter(|own| own.0 == Rule::Height).count()),
        (Rule::Height, 0)
    );

    plan.place(above, car, [Pose::new(122.0, 0.0, 0.0)]);
    assert!(Editor::new(plan).with_panels_raised(&finding).unwrap().is_err());
}

#[test]
fn decks_are_laid_out_to_suit_the_canvas_and_stowed_ones_are_folded() {
    let mut ship = samples::ship("pctc-9100").unwrap();
    let liftable = ship.decks.position(|deck| !deck.panels.is_empty()).unwrap();
    for panel in &mut ship.decks[liftable].panels {
        panel.setting = panel.positions.iter().position(|position| position.stowed).unwrap();
    }
    let mut editor = Editor::new(Plan { ship: Arc::new(ship.clone()), ..Plan::new(ship) });
    editor.lay_out(point(1400.0, 800.0));
    assert!(editor.layout().columns().count() > 1 && editor.layout().is_folded(liftable));
    for deck in editor.plan().ship.decks.keys().filter(|&deck| deck != liftable) {
        assert_eq!(editor.layout().spot(editor.layout().deck_bounds(deck).centre()).deck, deck);
    }
    editor.set_tool(Tool::Panels { position: None });
    assert!(!editor.layout().is_folded(liftable));
}

#[test]
fn the_cargo_list_is_searched_by_any_field_and_grouped() {
    let mut window = Driver::on(sample_voyage());
    let electric = window.plan().lots.iter().filter(|lot| lot.power == Some(deckplan::model::Power::Electric));
    let left: u32 = electric.filter(|lot| lot.load.as_deref() == Some("DEBRV")).filter_map(|lot| lot.count).sum();
    window.fill_in("Search the cargo", "electric").press("Order of the cargo").press("By load port");
    window.expect(&format!("DEBRV: 0 placed · {} left", deckplan::wording::thousands(left as usize)));
}

#[test]
fn tidying_and_swapping_on_a_stowed_ship_block_nothing() {
    let (stowed, progress) = (Inspection::new(STOWED.clone()), Progress::default());
    let [top, next] = ["12", "11"].map(|id| STOWED.ship.deck_index(id).unwrap());
    let tidied = tidy(&stowed, next, &progress).unwrap();
    assert_eq!((findings(&tidied), ids(&tidied)), (vec![], ids(&STOWED)));

    let mut editor = Editor::new(STOWED.clone());
    let lots = [top, next].map(|deck| (deck, STOWED.stow[deck][0].lot));
    editor.select_where(|own| lots.contains(&(own.deck, own.unit.lot)));
    let blocks = editor.selected_blocks();
    let largest_on = |deck| blocks.iter().find(|block| block.units[0].deck == deck).unwrap().clone();
    let swapped = swap(&stowed, [top, next].map(largest_on), &progress).unwrap().unwrap();
    assert_eq!(findings(&swapped), []);
    assert!(swapped.stow[top].iter().any(|unit| unit.lot == lots[1].1));
}
