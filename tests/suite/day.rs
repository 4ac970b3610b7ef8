//! A planner's day, from the bare ship to the printed plan, through the window.

use deckplan::check::check;
use deckplan::format::read_plan;
use deckplan::model::{PortIndex, UnitId};
use egui::{Event, Key, Modifiers};

use crate::support::driver::Driver;
use crate::support::*;

const CTRL: Modifiers = Modifiers::COMMAND;

fn rules(window: &Driver) -> Vec<Rule> {
    window.editor().verdict().open().map(|finding| finding.rule).collect()
}

fn undo(window: &mut Driver, steps: usize) {
    (0..steps).for_each(|_| _ = window.key(CTRL, Key::Z));
}

fn the_ship_and_the_bookings(window: &mut Driver) {
    window.press("pctc-6500").expect("Deck 12");

    window
        .command("dxf")
        .choose_file(&fixture("polyline-mm.dxf"))
        .expect("4,230.1 m², 162.40 × 28.00 m")
        .press("Add to this ship");
    window
        .press("Obstacle")
        .click("13", (60.0, -3.0))
        .click("13", (70.0, 3.0))
        .click("13", (70.0, -3.0))
        .click("13", (60.0, 3.0));
    window.enter().expect("crosses itself at").escape().drag("13", (60.0, -3.0), (66.0, 0.0));
    assert_eq!(window.plan().ship.decks[DeckIndex(12)].obstacles.len(), 20);
    window.press("Ramp").drag("13", (80.0, -3.0), (86.0, 3.0));
    let far_end = window.plan().ship.ramps.last().and_then(|ramp| ramp.to.as_ref());
    assert_eq!(far_end.map(|end| end.deck.as_str()), Some("12"));
    undo(window, 3);

    window.escape().press("Enter the ports…").event(Event::Text(PORTS.into())).enter().press("Apply");
    window
        .key(CTRL, Key::I)
        .choose_file(&fixture("faulty.csv"))
        .expect("Faulty: D19")
        .expect("Faulty: I20")
        .expect("Faulty: C21");
    window.expect("17 lots, 3,736 units, 7,772.2 t").press("Import, skipping 3 faulty rows");

    window
        .key(CTRL, Key::T)
        .press("Does it fit?")
        .expect("Yes: stow all finds a place and a way for every booked unit.")
        .escape();
}

fn heavy_cargo_by_hand(window: &mut Driver) {
    window.press("Hatchback").press("Edit the lot…").press("This lot has its own");
    window.fill_in("To cargo, left", "0.15").fill_in("To cargo, right", "0.15").press("Apply").escape();
    assert_eq!(window.editor().committed().profiles()[LotIndex(0)].clearances.cargo.left, 0.15);

    window
        .press("Deck 6")
        .press("Panels")
        .press("Stowed")
        .drag("6", (4.0, -14.0), (50.0, 14.0))
        .escape()
        .press("Deck 5");
    window.hover("5", (45.0, 0.0)).expect("5.20 m clear").hover("5", (55.0, 0.0)).expect("2.80 m clear");

    window.drag_aboard("Excavator", "5", (45.0, 11.0)).drag_aboard("Bus", "5", (44.0, 0.0)).drag_aboard(
        "Bus",
        "5",
        (44.2, 3.2),
    );
    assert!((pose(window.editor(), 3).1 - pose(window.editor(), 2).1 - 3.05).abs() < 1e-9, "snapped to the gap");
    window.click("5", (43.0, 11.0)).key(Modifiers::NONE, Key::R);
    assert_eq!(pose(window.editor(), 1).2, 90.0);
    undo(window, 1);
    window.fill_in("Turn by", "7").enter().fill_in("x", "44.5").enter();
    assert_eq!((pose(window.editor(), 1).0, pose(window.editor(), 1).2, rules(window)), (44.5, 7.0, vec![]));

    window.button("5", (44.0, 0.0), true);
    for (at, rule) in [((44.0, 1.5), "Overlap"), ((38.0, -5.4), "Obstacle"), ((185.0, 8.0), "Boundary")] {
        window.hover("5", at).expect(&format!("{rule}, deck 5"));
    }
    window.escape().button("5", (44.0, 0.0), false);
    assert_eq!(rules(window), []);
}

fn cars_by_hand(window: &mut Driver) {
    window.press("Deck 2").drag_aboard("Saloon", "2", (134.0, 0.0)).fill_in("x", "134").enter().key(CTRL, Key::D);
    window
        .key(Modifiers::NONE, Key::ArrowLeft)
        .expect("0.29 m at the front, 0.30 m required")
        .key(Modifiers::NONE, Key::ArrowRight);
    assert_eq!(rules(window), []);
    window.press("Panels").click("2", (134.0, 3.0)).expect("1 panel did not move").escape();

    window.press("Deck 10").drag_aboard("Off-roader", "10", (45.0, 0.0)).expect("2.03 m needed, 2.00 m there");
    undo(window, 1);

    let before = window.plan().clone();
    window.press("Deck 9").fill_in("Search the cargo", "").press("Saloon").press("Fill").drag(
        "9",
        (116.0, -17.0),
        (138.0, 17.0),
    );
    let placed = window.plan().unit_count() - before.unit_count();
    assert_eq!((placed > 40, rules(window)), (true, vec![]), "{placed}");
    window.expect(&format!("Placed {placed} units; {} left.", 498 - placed)).escape();
    undo(window, 1);
    assert_eq!(window.plan(), &before);
}

fn the_whole_stow(window: &mut Driver) {
    window.press("Deck 5").drag("5", (30.0, -17.0), (60.0, 17.0)).key(CTRL, Key::L);
    window.expect("lots BK-4102, BK-4106, BK-4116 have no axle load");
    let locked = window.editor().selection().units.clone();
    window
        .key(CTRL, Key::G)
        .press("Weight low")
        .press("Fewest blocks")
        .expect("ports a deck. Worst list")
        .press("Take this plan")
        .expect("3,736 booked · 3,736 placed · 0 left");
    assert!(
        locked.len() == 3 && locked.iter().all(|placement| window.plan().unit(placement.unit.id) == Some(*placement))
    );
    assert_eq!(rules(window), []);

    // Saloons for the last port, parked across the stern ramp and the side ramp.
    window.press("Leaving GBSOU").press("All cargo").press("Saloon").key(Modifiers::NONE, Key::S);
    let across = [
        (5.0, -10.0),
        (5.0, -7.5),
        (5.0, -5.0),
        (8.0, -10.0),
        (8.0, -7.5),
        (8.0, -5.0),
        (121.0, -14.5),
        (121.0, -12.0),
    ];
    across.into_iter().for_each(|at| _ = window.click("5", at));
    window.escape();
    let verdict = window.editor().verdict().clone();
    let at_halifax = verdict.open().find(|finding| finding.port == Some(PortIndex(3))).unwrap();
    assert!(at_halifax.details(window.plan()).contains("cannot be discharged at CAHAL: shift"));
    undo(window, across.len());
    assert_eq!(rules(window), []);

    window
        .escape()
        .expect("Ports a deck")
        .press("Colour by")
        .press("Power")
        .press("Show only Electric")
        .key(CTRL, Key::A)
        .expect("500 units");
    window.press("Show all").escape().key(CTRL, Key::T).press("Electric").expect("1,100.8");
    window.press("Departures").expect("7,772.2").expect("it is estimated as 40%").escape();
}

fn changes_and_paper(window: &mut Driver) {
    let before = window.plan().clone();
    window
        .drop_file(&fixture("revised.csv"))
        .expect("count 600 to 540")
        .press("Cancel the 1 lot")
        .expect("1 added, 3 changed, 1 cancelled")
        .press("Import");
    // The excavators have grown too tall for the half-raised panels that some stand under.
    let count = |rule: Rule| rules(window).into_iter().filter(|&own| own == rule).count();
    assert!(window.plan().stow == before.stow && count(Rule::Overbooked) == 2 && count(Rule::Height) > 0);
    window.expect("not\u{A0}booked");
    undo(window, 1);

    window
        .press("Ports…")
        .press("Earlier: GBSOU")
        .press("Earlier: GBSOU")
        .press("Apply")
        .press("Leaving GBSOU")
        .expect("1,454.4 t");
    assert!(rules(window).contains(&Rule::Blocked));
    undo(window, 1);

    window
        .press("All cargo")
        .find("unit 5")
        .key(Modifiers::NONE, Key::ArrowLeft)
        .press("Waive…")
        .fill_in("Reason", "Agreed with the mate")
        .enter();
    window.expect("waived: Agreed with the mate").key(CTRL, Key::E).enter().choose_own_file("report.html");
    assert!(std::fs::read_to_string(window.path("report.html")).unwrap().contains("Agreed with the mate"));
    window.key(Modifiers::NONE, Key::ArrowRight).expect("1 waiver lapsed");

    window
        .key(CTRL, Key::P)
        .enter()
        .choose_own_file("stow.pdf")
        .key(CTRL, Key::P)
        .press("Unit list, CSV")
        .press("Export…")
        .choose_own_file("units");
    assert!(std::fs::read(window.path("stow.pdf")).unwrap().starts_with(b"%PDF"));
    assert_eq!(std::fs::read_to_string(window.path("units.csv")).unwrap().lines().count(), 1 + 3_736);
}

#[test]
fn a_planner_s_day() {
    let mut window = Driver::new();
    [the_ship_and_the_bookings, heavy_cargo_by_hand, cars_by_hand, the_whole_stow, changes_and_paper]
        .into_iter()
        .for_each(|part| part(&mut window));

    window.key(CTRL, Key::S).choose_own_file("voyage.ron");
    assert_eq!(check(&read_plan(&window.path("voyage.ron")).unwrap()), **window.editor().verdict());
    window.key(Modifiers::NONE, Key::Delete).harness.run_steps(20);
    let unsaved = window.plan().clone();
    let mut window = crate::window::restarted(window);
    assert!(window.press("Recover").plan() == &unsaved && unsaved.unit(UnitId(5)).is_none());
}
