pub mod brute_force;
pub mod driver;
pub mod generate;
pub mod raster;
pub mod replay;
pub mod straight_lanes;

use std::path::PathBuf;
use std::sync::Arc;

pub use deckplan::check::Rule;
use deckplan::check::check;
use deckplan::editor::{Editor, Pointer, Spot};
use deckplan::format::{self, Document, samples};
use deckplan::geometry::{Pose, Ring, point};
use deckplan::import::bookings::{Choices, List, ListError, Proposal};
use deckplan::model::{Deck, Lot, Plan, Port, UnitId};
pub use deckplan::model::{DeckIndex, LotIndex};
use deckplan::progress::Progress;
use deckplan::report::{self, Checked};
pub use generate::{between, class, plan_on, rectangle};

pub const PORTS: &str = "DEBRV,BEZEE,GBSOU,CAHAL,USBAL,USSSI";

pub fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name].iter().collect()
}

pub fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

pub fn parse_plan(text: &str) -> Plan {
    match format::parse(text).unwrap() {
        Document::Plan(plan) => plan,
        Document::Ship(_) => panic!("a ship, not a plan"),
    }
}

pub fn ring(points: &[(f64, f64)]) -> Ring {
    Ring::new(points.iter().map(|&p| p.into()).collect()).unwrap()
}

/// 4.5 × 1.8 m.
pub fn car() -> Lot {
    Lot { id: "car".into(), length: 4.5, width: 1.8, ..Lot::default() }
}

/// 60 × 20 m about the centreline, with cars at these places.
pub fn barge(poses: &[(f64, f64, f64)]) -> Plan {
    let mut plan = plan_on(Deck::new("1", rectangle(0.0, -10.0, 60.0, 20.0)), [car()]);
    plan.place(DeckIndex(0), LotIndex(0), poses.iter().map(|&(x, y, heading)| Pose::new(x, y, heading)));
    plan
}

pub fn deck_mut(plan: &mut Plan) -> &mut Deck {
    &mut Arc::make_mut(&mut plan.ship).decks[DeckIndex(0)]
}

pub fn lot_mut(plan: &mut Plan, lot: usize) -> &mut Lot {
    &mut Arc::make_mut(&mut plan.lots)[LotIndex(lot)]
}

/// Each finding's rule and units.
pub fn findings(plan: &Plan) -> Vec<(Rule, Vec<u64>)> {
    check(plan).findings.iter().map(|finding| (finding.rule, finding.units.iter().map(|id| id.0).collect())).collect()
}

pub fn pose(editor: &Editor, id: u64) -> (f64, f64, f64) {
    let pose = editor.shown().plan().unit(UnitId(id)).unwrap().unit.pose;
    (pose.at.x, pose.at.y, pose.heading)
}

/// At 20 points to the metre.
pub fn pointer(editor: &Editor, deck: usize, (x, y): (f64, f64)) -> Pointer {
    Pointer {
        at: editor.layout().on_sheet(Spot { deck: DeckIndex(deck), at: point(x, y) }),
        pixel: 0.05,
        ..Pointer::default()
    }
}

pub fn click(editor: &mut Editor, at: (f64, f64)) {
    let pointer = pointer(editor, 0, at);
    editor.press(pointer);
    editor.release(pointer);
}

pub fn drag(editor: &mut Editor, from: (f64, f64), to: (f64, f64)) {
    editor.press(pointer(editor, 0, from));
    editor.release(pointer(editor, 0, to));
}

/// `pctc-6500` with the ports of the sample voyage.
pub fn sample_ship() -> Plan {
    Plan { ports: Arc::new(Port::list(PORTS).into()), ..Plan::new(samples::ship("pctc-6500").unwrap()) }
}

pub fn propose(plan: &Plan, bytes: &[u8], choices: &Choices) -> Result<Proposal, ListError> {
    List::read(bytes)?.propose(choices, plan, &Progress::default())
}

/// Booked, and not yet stowed.
pub fn sample_voyage() -> Plan {
    let mut plan = sample_ship();
    propose(&plan, &fixture_bytes("clean.csv"), &Choices::default()).unwrap().apply(&mut plan, &[]);
    plan
}

/// Ready to print, on a fixed day and in the built-in font, so that it prints alike on every machine.
pub fn checked(plan: Plan) -> Checked {
    report::use_only_the_built_in_font();
    Checked::new(plan, jiff::civil::date(2026, 3, 14), &Progress::default()).unwrap()
}
