//! Flows through the whole window. The harness also fails on a control with no name, and on a missing glyph.

use deckplan::editor::Spot;
use deckplan::format::{plan_text, read_plan, samples};
use deckplan::model::UnitId;
use egui::{Event, Key, Modifiers, ViewportCommand};

use crate::support::driver::{Driver, eventually};
use crate::support::*;

const CTRL: Modifiers = Modifiers::COMMAND;

/// A window on a saved plan, with one change that is not saved.
fn edited() -> Driver {
    let mut window = Driver::new();
    let path = window.path("plan.ron");
    std::fs::write(&path, plan_text(&barge(&[(10.0, 0.0, 0.0)]))).unwrap();
    window.drop_file(&path).drag("1", (10.0, 0.0), (30.0, 3.0)).expect("unsaved changes");
    window
}

#[test]
fn place_rotate_overlap_save_reopen_and_export() {
    let mut window = Driver::new();
    window.press("roro-4100").press("Deck Main").press("Saloon").click("Main", (110.0, 6.0));
    window.key(Modifiers::NONE, Key::R).key(Modifiers::NONE, Key::S).click("Main", (111.0, 6.0)).escape();
    window.expect("Overlap, deck Main, units 1 and 2: 3.35 m²").press("Overlap, deck Main");
    assert_eq!((window.editor().selection().units.len(), pose(window.editor(), 2).2), (2, 90.0));

    let plan = window.plan().clone();
    window.key(CTRL, Key::S).choose_own_file("voyage").expect("Saved voyage.ron");
    window.command("close the plan").press("voyage.ron").key(CTRL, Key::E).enter().choose_own_file("report");
    assert_eq!(window.plan(), &plan);
    assert!(std::fs::read_to_string(window.path("report.html")).unwrap().contains("3.35 m²"));
}

#[test]
fn the_verdict_does_not_depend_on_the_view() {
    let mut window = Driver::on(read_plan(&fixture("one-of-each.ron")).unwrap());
    let before = window.editor().verdict().clone();
    window.harness.set_pixels_per_point(1.5).set_size(egui::vec2(1000.0, 640.0));
    window.hover("1", (20.0, 0.0)).event(Event::Zoom(30.0)).event(Event::Zoom(0.001)).command("light theme");
    assert_eq!(window.editor().verdict(), &before);
}

#[test]
fn typed_figures_move_a_unit_and_bad_ones_are_refused_where_they_are_typed() {
    let mut window = Driver::on(barge(&[(10.0, 0.0, 0.0), (40.0, 0.0, 0.0)]));
    window.click("1", (10.0, 0.0)).fill_in("x", "12,5").enter().fill_in("Turn by", "7").enter();
    window.key(Modifiers::SHIFT, Key::ArrowUp).fill_in("y", "1e9").expect("out of range").escape();
    assert_eq!((pose(window.editor(), 1), window.editor().selection().units.len()), ((12.5, 0.1, 7.0), 1));

    // A click elsewhere hands the figure to the unit that it was typed for.
    window.fill_in("y", "4").click("1", (40.0, 0.0));
    assert_eq!((pose(window.editor(), 1).1, pose(window.editor(), 2).1), (4.0, 0.0));
    window.command("gaps").fill_in("To cargo, front", "-1").expect("from 0 to 20 m").enter().escape();
    assert_eq!(window.plan().clearances.cargo.front, 0.3);
}

#[test]
fn a_lot_of_one_s_own_is_defined_and_placed() {
    let mut window = Driver::on(barge(&[]));
    window.press("New lot…").fill_in("Booking or id", "car").fill_in("Length", "7").enter().expect("duplicate id");
    window
        .fill_in("Booking or id", "boat")
        .fill_in("Footprint", "-3 -0.9; 3.5 0; -3 0.9; -2 0")
        .enter()
        .click("1", (30.0, 0.0));
    assert_eq!(
        (window.plan().placed().raw, window.plan().lots[LotIndex(1)].footprint.as_ref().unwrap().points().len()),
        (vec![0, 1], 4)
    );
}

#[test]
fn a_faulty_file_leaves_the_open_plan_as_it_was() {
    let mut window = edited();
    let (path, plan) = (window.path("broken.ron"), window.plan().clone());
    std::fs::write(&path, "Plan(\nversion: 1,\nshep: ())").unwrap();
    window.key(CTRL, Key::O).choose_file(&path).expect("broken.ron: line 3").enter();
    assert_eq!(window.plan(), &plan);
}

fn asks_to_close(window: &mut Driver, button: &str) -> bool {
    use egui_kittest::kittest::Queryable;
    window.harness.get_by_label(button).click();
    let mut closes = false;
    let mut frames = 0;
    eventually(|| {
        window.harness.step();
        let commands = &window.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
        closes |= commands.contains(&ViewportCommand::Close);
        frames += 1;
        frames > 3 && !window.harness.state().is_busy()
    });
    closes
}

#[test]
fn a_failed_save_stops_the_close_and_keeps_the_work() {
    let mut window = edited();
    std::fs::remove_file(window.path("plan.ron")).unwrap();
    std::fs::create_dir(window.path("plan.ron")).unwrap();
    window.key(CTRL, Key::Q).expect("Save your changes?");
    assert!(!asks_to_close(&mut window, "Save"));
    window
        .expect("The plan was not saved")
        .press("Save as…")
        .choose_own_file("gone/plan.ron")
        .expect("The plan was not saved")
        .escape();
    assert!(window.harness.state().has_unsaved_work() && pose(window.editor(), 1).0 > 29.0);

    std::fs::remove_dir(window.path("plan.ron")).unwrap();
    window.key(CTRL, Key::Q);
    assert!(asks_to_close(&mut window, "Save"));
    assert_eq!(&read_plan(&window.path("plan.ron")).unwrap(), window.plan());
}

#[test]
fn saving_over_a_file_that_has_changed_asks_first() {
    let mut window = edited();
    let theirs = plan_text(&barge(&[(11.0, 0.0, 0.0)]));
    std::fs::write(window.path("plan.ron"), &theirs).unwrap();
    window.key(CTRL, Key::S).expect("has changed on disk");
    assert_eq!(std::fs::read_to_string(window.path("plan.ron")).unwrap(), theirs);
    window.press("Replace it").expect("Saved plan.ron").key(CTRL, Key::Z).expect("unsaved changes").key(CTRL, Key::Y);
    assert!(!window.harness.state().has_unsaved_work());
}

/// A new window, once the last one's lock is free: another test may have forked while it was open.
pub fn restarted(window: Driver) -> Driver {
    let (folder, mut next) = (window.folder.clone(), None);
    drop(window);
    eventually(|| next.insert(Driver::in_folder(folder.clone())).shows("Unsaved work was found"));
    next.unwrap()
}

#[test]
fn work_is_offered_back_and_a_damaged_copy_is_named() {
    let window = edited();
    let plan = window.plan().clone();
    let mut window = restarted(window);
    assert!(window.plan().unit_count() == 0 && read_plan(&window.path("plan.ron")).unwrap() != plan);
    window.press("Recover").expect("unsaved changes");
    assert_eq!(window.plan(), &plan);

    let files = || std::fs::read_dir(window.path("recovery")).unwrap().flatten().map(|file| file.path());
    let copy = files().find(|path| path.extension().is_some_and(|own| own == "ron")).unwrap();
    std::fs::write(&copy, "Plan(ver").unwrap();
    restarted(window).expect("The recovery file is damaged").press("Discard");
    assert!(!copy.exists());
}

#[test]
fn a_save_removes_the_recovery_copy() {
    let mut window = edited();
    let folder = window.path("recovery");
    eventually(|| std::fs::read_dir(&folder).is_ok_and(|files| files.count() == 2));
    window.key(CTRL, Key::S);
    eventually(|| std::fs::read_dir(&folder).unwrap().count() == 0);
}

#[test]
fn pasted_rows_are_previewed_corrected_and_the_correction_remembered() {
    let mut window = Driver::on(barge(&[]));
    let rows = |id: &str| Event::Paste(format!("Ref\tUnits\tHow long\tWidth (m)\n{id}\t5\t4,5 m\t1,8\n"));
    window
        .event(rows("A1"))
        .expect("No column for the length")
        .press("Length")
        .press("How long")
        .expect("Added: A1")
        .press("Import");
    window.event(rows("A2")).expect("Added: A2").enter();
    assert_eq!(window.plan().lots.iter().map(|lot| lot.length).collect::<Vec<_>>(), [4.5; 3]);
}

#[test]
fn a_scan_is_scaled_from_two_points_and_a_drawn_ship_is_saved() {
    let mut window = Driver::new();
    let scan = window.path("scan.png");
    image::RgbImage::new(400, 100).save(&scan).unwrap();
    window
        .press("Draw a ship")
        .drop_file(&scan)
        .drag("1", (20.0, 0.0), (110.0, 0.0))
        .fill_in("End x", "45")
        .enter()
        .press("Scale the scan");
    window.press("Ramp").fill_in("Corners", "0 -3; 6 -3; 6 3; 0 3").press("Add").fill_in("Width", "6").enter();
    window.command("row of pillars").enter().command("holds and frames").press("Add a hold").press("Apply");
    window.command("save as a ship").choose_own_file("ship");
    let ship = deckplan::format::read(&window.path("ship.ron")).unwrap().into_ship();
    assert_eq!((ship.ramps[0].width, ship.decks[DeckIndex(0)].obstacles.len(), ship.holds.len()), (Some(6.0), 20, 1));
}

#[test]
fn every_page_of_the_example_opens_and_an_idle_window_asks_for_no_frame() {
    let mut window = Driver::on(samples::example_plan());
    window.key(Modifiers::NONE, Key::F1).expect("Nudge 10 mm").escape().key(CTRL, Key::T);
    ["Decks", "Departures", "Ports", "Electric", "Does it fit?", "Close"]
        .into_iter()
        .for_each(|page| _ = window.press(page));
    window
        .key(Modifiers::NONE, Key::F8)
        .command("enquiry")
        .expect("Answer an enquiry")
        .escape()
        .find("unit 900")
        .expect("Clear, by deck");
    assert_eq!(window.editor().selection().units[0].unit.id, UnitId(900));
    window.harness.run_steps(40);
    assert_eq!(
        window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn two_fingers_pan_and_a_wheel_zooms() {
    let mut window = Driver::on(barge(&[]));
    let ends = |window: &Driver| {
        [0.0, 60.0].map(|x| window.harness.state().screen_position(Spot { deck: DeckIndex(0), at: (x, 0.0).into() }))
    };
    let scroll = |y| egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: egui::vec2(0.0, y),
        modifiers: Default::default(),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
    };
    let before = ends(window.hover("1", (30.0, 0.0)));
    let panned = ends(window.event(scroll(0.25)));
    assert!(panned.iter().zip(before).all(|(now, was)| now.distance(was + egui::vec2(0.0, 10.0)) < 0.01));
    let zoomed = ends(window.event(scroll(1.0)));
    assert!(zoomed[1].x - zoomed[0].x > 1.1 * (before[1].x - before[0].x));
}
