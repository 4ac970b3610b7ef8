//! Pictures of the window's main screens and of each kind of sheet, held against those in `tests/snapshots`.
//! `UPDATE_SNAPSHOTS=1 cargo test looks` renews them.

use deckplan::format::read_plan;
use deckplan::model::{Leg, Plan, PortIndex};
use deckplan::progress::Progress;
use deckplan::report::{Paper, Sheet, View};
use egui::{Key, Modifiers};
use egui_kittest::{SnapshotOptions, SnapshotResults, try_image_snapshot_options};

use crate::support::driver::Driver;
use crate::support::*;

/// Sines and roots differ in their last digit from one system to another, which can tip a few pixels.
fn options() -> SnapshotOptions {
    SnapshotOptions::new().max_failed_pixels(20_usize)
}

/// Three decks of a stowed voyage, with a few findings.
fn voyage() -> Plan {
    read_plan(&fixture("small-voyage.ron")).unwrap()
}

#[test]
fn the_window() {
    let mut results = SnapshotResults::new();
    let mut picture = |window: &mut Driver, name: &str| {
        window.event(egui::Event::PointerGone).harness.run_steps(4);
        results.add(try_image_snapshot_options(&window.harness.render().unwrap(), name, &options()));
    };
    picture(&mut Driver::new(), "window-start");
    let mut window = Driver::on(voyage());
    picture(&mut window, "window-plan");
    picture(window.key(Modifiers::NONE, Key::F8), "window-finding");
    picture(window.find("unit 40").key(Modifiers::NONE, Key::Home), "window-way-out");
    picture(window.press("Edit the lot…"), "window-lot");
    picture(window.escape().escape().key(Modifiers::COMMAND, Key::T), "window-totals");
    picture(window.escape().drop_file(&fixture("faulty.csv")), "window-import");
    picture(window.escape().command("light theme").press("Ship"), "window-ship-editor");
}

#[test]
fn the_sheets() {
    let mut results = SnapshotResults::new();
    let mut picture = |sheet: &Sheet, name: &str| {
        let image = image::load_from_memory(&sheet.png(4.0).unwrap()).unwrap().into_rgba8();
        results.add(try_image_snapshot_options(&image, name, &options()));
    };
    let plan = checked(voyage());
    let stow_plan = plan.stow_sheets(&View::of(None), Paper::A4);
    picture(&stow_plan[0], "sheet-overview");
    picture(&stow_plan[2], "sheet-deck");
    picture(&plan.stow_sheets(&View::of(Some(Leg(1))), Paper::A4)[0], "sheet-departure");
    let report = plan.report_sheets(Paper::A4);
    picture(&report[0], "sheet-findings");
    picture(&report[report.len() - 1], "sheet-marked-deck");
    let papers = plan.port_sheets(PortIndex(0), Paper::A4, &Progress::default()).unwrap();
    picture(&papers[1], "sheet-work");
    picture(&papers[papers.len() - 1], "sheet-chief-officer");
}
