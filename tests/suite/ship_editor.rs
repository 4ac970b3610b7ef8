use deckplan::editor::*;
use deckplan::geometry::point;
use deckplan::model::*;

use crate::support::*;

fn drawing(kind: PartKind) -> Editor {
    let mut editor = Editor::new(barge(&[(30.0, 0.0, 0.0)]));
    editor.set_tool(Tool::Ship { draws: Some(Drawn::Part(kind)) });
    editor
}

#[test]
fn an_obstacle_is_drawn_reshaped_moved_mirrored_and_removed() {
    let mut editor = drawing(PartKind::Obstacle);
    let outlines = |editor: &Editor| {
        editor.plan().ship.decks[DeckIndex(0)].obstacles.iter().map(|own| own.outline.clone()).collect::<Vec<_>>()
    };
    drag(&mut editor, (28.02, -0.01), (32.0, 4.0));
    assert_eq!(
        (outlines(&editor), editor.verdict().findings[0].rule),
        (vec![rectangle(28.0, 0.0, 4.0, 4.0)], Rule::Obstacle)
    );
    drag(&mut editor, (32.0, 2.0), (34.0, 2.0));
    drag(&mut editor, (29.0, 2.0), (9.0, 4.0));
    let shaped = ring(&[(8.0, 2.0), (12.0, 2.0), (14.0, 4.0), (12.0, 6.0), (8.0, 6.0)]);
    editor.mirror_part();
    assert_eq!(outlines(&editor), [shaped.clone(), shaped.mirrored()]);
    editor.remove_part();
    assert_eq!(outlines(&editor), [shaped]);
    (0..5).for_each(|_| editor.undo());
    assert_eq!(editor.plan(), &barge(&[(30.0, 0.0, 0.0)]));
}

#[test]
fn a_ring_that_crosses_itself_is_refused_with_the_place_and_can_be_mended() {
    let mut editor = drawing(PartKind::Hole);
    [(10.0, 0.0), (14.0, 0.0), (10.0, 4.0), (14.0, 4.0)].into_iter().for_each(|corner| click(&mut editor, corner));
    editor.finish_polygon();
    assert_eq!((editor.ship_state().refused.as_ref().unwrap().1.at, editor.undo_name()), (point(12.0, 2.0), None));
    editor.remove_last_corner();
    click(&mut editor, (10.0, 0.0));
    assert_eq!(editor.plan().ship.decks[DeckIndex(0)].holes, [ring(&[(10.0, 0.0), (14.0, 0.0), (10.0, 4.0)])]);
}

#[test]
fn half_an_outline_is_mirrored_into_a_whole() {
    let mut editor = drawing(PartKind::Outline);
    editor.add_drawn(DeckIndex(0), ring(&[(0.0, 0.0), (60.0, 0.0), (50.0, 8.0), (0.0, 8.0)]));
    editor.mirror_part();
    let outline = &editor.plan().ship.decks[DeckIndex(0)].outline;
    assert_eq!((outline.area(), outline.points().len()), (880.0, 5));
}

#[test]
fn a_concave_footprint_is_drawn_within_the_lot_s_rectangle() {
    let mut editor = Editor::new(barge(&[]));
    editor.set_tool(Tool::Ship {
        draws: Some(Drawn::Footprint { lot: "car".into(), centre: Spot { deck: DeckIndex(0), at: point(30.0, 0.0) } }),
    });
    [(20.0, -5.0), (40.0, -5.0), (30.0, 0.0), (20.0, 5.0)].into_iter().for_each(|corner| click(&mut editor, corner));
    editor.finish_polygon();
    assert_eq!(
        editor.plan().lots[LotIndex(0)].footprint,
        Some(ring(&[(-2.25, -0.9), (2.25, -0.9), (0.0, 0.0), (-2.25, 0.9)]))
    );
}

#[test]
fn cargo_follows_its_deck_and_a_loaded_deck_cannot_go() {
    let mut editor = drawing(PartKind::Panel);
    drag(&mut editor, (0.0, -10.0), (12.0, 0.0));
    let row = PillarRow { first: point(10.0, 5.0), spacing: 10.0, count: 3, size: 0.6, both_sides: true };
    editor.edit_ship("Pillars", |ship| ship.add_pillars(DeckIndex(0), row)).unwrap();
    assert!(editor.change_ship("Copy", |ship| _ = ship.add_deck(ship.decks[DeckIndex(0)].clone())));
    assert!(editor.change_ship("Reorder", |ship| ship.swap_decks(DeckIndex(0), DeckIndex(1))));
    editor.change("Rename", |plan| plan.rename_deck(DeckIndex(1), "Main".into()));
    let (plan, deck) = (editor.plan(), &editor.plan().ship.decks[DeckIndex(1)]);
    assert_eq!(
        (deck.id.as_str(), deck.obstacles.len(), deck.panels.len(), plan.stow[DeckIndex(1)].len()),
        ("Main", 6, 1, 1)
    );
    assert!(!editor.change_ship("Remove", |ship| ship.remove_deck(DeckIndex(1))));
    assert!(editor.change_ship("Remove", |ship| ship.remove_deck(DeckIndex(0))));
    editor.undo();
    assert_eq!(editor.plan().stow[DeckIndex(1)].len(), 1);
}

#[test]
fn a_changed_ship_keeps_the_stow_and_the_panel_settings() {
    let mut plan = deckplan::format::samples::example_plan();
    let before = plan.clone();
    let mut ship = Ship::clone(&sample_ship().ship);
    ship.name = "Refitted".into();
    plan.bring_in_ship(ship).unwrap();
    assert_eq!((&plan.stow, &plan.ship.decks, plan.ship.name.as_str()), (&before.stow, &before.ship.decks, "Refitted"));
}

#[test]
fn a_mirrored_ramp_keeps_its_limits_its_destination_and_its_mouths() {
    let mut editor = Editor::new(sample_ship());
    editor.set_tool(Tool::Ship { draws: None });
    editor.press(pointer(&editor, 0, (81.0, 3.0)));
    editor.release(pointer(&editor, 0, (81.0, 3.0)));
    editor.mirror_part();
    let ramps = &editor.plan().ship.ramps;
    let copy = ramps.last().unwrap();
    let is_original =
        |ramp: &&Ramp| ramp.from.mirrored() == copy.from && ramp.to.as_ref().map(RampEnd::mirrored) == copy.to;
    let original = ramps.iter().find(is_original).unwrap();
    assert!(copy.to.is_some() && copy.from.mouth.is_some() && copy.max_weight.is_some());
    assert_eq!(
        (copy.max_weight, copy.clear_height, copy.width),
        (original.max_weight, original.clear_height, original.width)
    );
}
