//! Each thing that a planner does, on small and large plans. What happens in the window includes its frames.

use std::alloc::{GlobalAlloc, Layout};
use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use deckplan::check::Inspection;
use deckplan::check::way::{Ways, blocked};
use deckplan::editor::{Arrangement, Editor, Spot};
use deckplan::fill::{
    FillOptions, Flowing, Room, StowOptions, enquire, mend, move_clear, replan, stow_all, swap, tidy,
};
use deckplan::format;
use deckplan::geometry::point;
use deckplan::import::bookings::{Choices, List};
use deckplan::import::drawing::Drawing;
use deckplan::model::{
    DeckIndex, Direction, Leg, Lot, LotIndex, Place, Placement, Plan, Port, PortIndex, Ramp, RampEnd,
};
use deckplan::progress::Progress;
use deckplan::report::{Checked, ExportFormat, Format, Paper, ReportFormat, View, WorkFormat, today};
use deckplan::summary::Comparison;
use deckplan::ui::Command;
use egui::{Event, vec2};
use mimalloc::MiMalloc;

use crate::frame::Window;
use crate::generate::{Pattern, full_ship, rectangle};
use crate::least_ms;

const SIZES: [usize; 4] = [100, 1_000, 11_000, 110_000];

/// Counts the bytes in use, but only while asked to, so as not to slow the timings.
pub struct Counting;
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static IN_USE: AtomicIsize = AtomicIsize::new(0);

// SAFETY: every call goes to the program's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { MiMalloc.realloc(block, layout, size) }
    }
}

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        IN_USE.fetch_add(bytes, Relaxed);
    }
}

pub fn megabytes_kept<T>(work: impl FnOnce() -> T) -> (T, f64) {
    IN_USE.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let result = work();
    IS_COUNTING.store(false, Relaxed);
    (result, IN_USE.load(Relaxed) as f64 / 1e6)
}

/// Each deck has a ramp to the quay, and its cargo goes to one of two ports.
fn with_voyage(mut plan: Plan) -> Plan {
    plan.ports = Arc::new(Port::list("A B C").into());
    for (lot, discharge) in Arc::make_mut(&mut plan.lots).iter_mut().zip(["B", "C"].iter().cycle()) {
        (lot.load, lot.discharge) = (Some("A".into()), Some(discharge.to_string()));
    }
    let ship = Arc::make_mut(&mut plan.ship);
    let from = |deck: &deckplan::model::Deck| RampEnd::new(deck.id.clone(), rectangle(0.0, -9.0, 7.0, 7.0));
    ship.ramps = ship
        .decks
        .iter()
        .map(|deck| Ramp {
            id: deck.id.clone(),
            from: from(deck),
            to: None,
            max_weight: None,
            clear_height: None,
            width: None,
        })
        .collect();
    plan
}

type Row = (String, f64);

fn in_the_window(plan: &Plan, rows: &mut Vec<Row>) {
    let mut time = |name: &str, ms| rows.push((name.into(), ms));
    let text = format::plan_text(plan);
    time("Start, to the first frame of the plan", least_ms(2, || Window::new(plan.clone())));
    time("Open (off the UI thread)", least_ms(3, || format::parse(&text).map(|_| Editor::new(plan.clone()))));
    let folder = tempfile::tempdir().unwrap();
    time(
        "Save, or recovery write (off it)",
        least_ms(3, || format::write_atomic(&folder.path().join("plan.ron"), format::plan_text(plan).as_bytes())),
    );

    let ports = with_voyage(plan.clone());
    let mut window = Window::new(Plan { ports: ports.ports, lots: ports.lots, ..plan.clone() });
    window.command(Command::FitShip);
    let middle = window.app.screen_position(Spot { deck: DeckIndex(plan.stow.len() / 2), at: point(50.0, 0.0) });
    let mut step = 0.0;
    let mut next = || {
        step = (step + 1.0) % 9.0;
        step
    };
    time("Hover", least_ms(9, || window.frame([Event::PointerMoved(middle + vec2(next(), 0.0))])));
    time("Zoom, with the whole ship in view", least_ms(9, || window.frame([Event::Zoom(0.995)])));
    let mut select_all = || {
        window.app.editor_mut().select([]);
        window.command(Command::SelectAll);
    };
    time("Select all", least_ms(3, &mut select_all));
    window.app.editor_mut().select_where(|placement| placement.deck == DeckIndex(0));
    let grabbed = window.grab();
    time(
        "Drag a whole deck, each frame",
        least_ms(9, || window.frame([Event::PointerMoved(grabbed + vec2(6.0 + next(), 0.0))])),
    );
    assert!(window.app.editor().carry().is_some());
    window.button(grabbed + vec2(8.0, 0.0), false);
    window.settle();
    time("Undo that", least_ms(1, || window.command(Command::Undo)));
    let mut after = |change: &dyn Fn(&mut Editor)| {
        window.settle();
        least_ms(1, || {
            change(window.app.editor_mut());
            window.frame([]);
        })
    };
    time("Change port", after(&|editor| editor.change_filter(|filter| filter.leg = Some(Leg(1)))));
    let only_below = Direction { only: vec![Place::deck(&plan.ship.decks[DeckIndex(0)].id)], ..Direction::default() };
    time(
        "Add a direction that most units break",
        after(&|editor| _ = editor.change("Direct", |plan| plan.directions = vec![only_below.clone()].into())),
    );
    after(&|editor| editor.undo());
    time("Narrow a gap", after(&|editor| _ = editor.change("Gaps", |plan| plan.clearances.cargo.front = 0.25)));
    time(
        "Widen one, so that every unit has a finding",
        after(&|editor| _ = editor.change("Gaps", |plan| plan.clearances.cargo.front = 0.35)),
    );
    time(
        "A frame with that list of findings",
        least_ms(5, || window.frame([Event::PointerMoved(middle + vec2(next(), 0.0))])),
    );
}

/// The after half of the first deck's cargo, and the forward half of the second's if there is one.
fn halves(stowed: &Inspection) -> [Flowing; 2] {
    [0, 1].map(|half| {
        let deck = stowed.deck(DeckIndex(half.min(stowed.plan().stow.len() - 1)));
        let units = deck.units.iter().filter(|unit| usize::from(unit.pose.at.x > 100.0) == half);
        Flowing::new(stowed, units.map(|&unit| Placement { deck: deck.deck, unit }).collect()).unwrap()
    })
}

fn in_the_background(plan: &Plan, rows: &mut Vec<Row>) {
    let mut time = |name: &str, ms| rows.push((name.into(), ms));
    let (progress, editor, voyage) = (Progress::default(), Editor::new(plan.clone()), with_voyage(plan.clone()));
    time(
        "Move clear, one unit in a hundred",
        least_ms(1, || move_clear(editor.committed(), &editor.units_to_clear(), &progress)),
    );
    let deck = editor.committed().deck(DeckIndex(plan.stow.len() - 1));
    time(
        "Fill the rest of a deck",
        least_ms(3, || Room::new(deck, &deck.profiles[LotIndex(0)]).fill(FillOptions::default())),
    );
    time("The blocking check", least_ms(1, || blocked(&Inspection::new(voyage.clone()), &Ways::default(), &progress)));
    let booked = voyage
        .lots
        .iter()
        .zip(plan.placed())
        .map(|(lot, count)| Lot { count: Some(count as u32 * 4 / 5), ..lot.clone() });
    let empty = Inspection::new(Plan {
        lots: Arc::new(booked.collect()),
        stow: plan.ship.per_deck(Arc::default()),
        ..voyage.clone()
    });
    time("Stow all, four fifths of that", least_ms(1, || stow_all(&empty, &StowOptions::default(), &progress)));

    let mut fewer = voyage.clone();
    Arc::make_mut(&mut fewer.lots)
        .iter_mut()
        .zip(plan.placed())
        .for_each(|(lot, count)| lot.count = Some(count as u32 * 9 / 10));
    let mut mended = None;
    time(
        "Mend, with a tenth cancelled",
        least_ms(1, || mended = mend(&Inspection::new(fewer.clone()), &StowOptions::default(), &progress).ok()),
    );
    time("Compare with that", least_ms(1, || Comparison::new(&voyage, &mended.as_ref().unwrap().plan)));
    let (stowed, mended) = (Inspection::new(voyage.clone()), Inspection::new(mended.unwrap().plan));
    time("Replan that", least_ms(1, || replan(&mended, &StowOptions::default(), &progress)));
    let more = Lot { id: "More".into(), count: Some(250), ..voyage.lots[LotIndex(0)].clone() };
    time("An enquiry for 250 cars, as she is stowed", least_ms(1, || enquire(&mended, &more, false, &progress)));
    time("The same, if she is replanned", least_ms(1, || enquire(&mended, &more, true, &progress)));
    time("Swap two halves of decks", least_ms(1, || swap(&stowed, halves(&stowed), &progress)));
    time("Tidy a deck", least_ms(1, || tidy(&stowed, DeckIndex(0), &progress)));
    let mut one_port = voyage.clone();
    Arc::make_mut(&mut one_port.lots).iter_mut().for_each(|lot| lot.discharge = Some("B".into()));
    let one_port = Checked::new(one_port, today(), &progress).unwrap();
    time(
        "A port's papers, with all cargo for it",
        least_ms(1, || one_port.port_papers(WorkFormat::Pdf, Some(PortIndex(1)), Paper::A3, &progress).unwrap()),
    );
    let (mut list, mut drawing) =
        ("Booking,Qty,L (m),W (m),Weight (t)\n".to_owned(), "0\nSECTION\n2\nENTITIES\n".to_owned());
    for row in 0..plan.unit_count() * 10 / 11 {
        // A plan holds no more than 50,000 lots.
        _ = write!(list, "{}", if row < 40_000 { format!("B{row},1,4.{},1.8,1.4\n", row % 10) } else { String::new() });
        let (x, y, corner) = ((row / 4 % 200) as f64, (row / 800) as f64, row % 4);
        let [from, to] = [corner, (corner + 1) % 4].map(|corner| rectangle(x, y, 0.5, 0.5).points()[corner]);
        _ = write!(drawing, "0\nLINE\n8\n0\n10\n{}\n20\n{}\n11\n{}\n21\n{}\n", from.x, from.y, to.x, to.y);
    }
    drawing += "0\nCIRCLE\n8\n0\n10\n100\n20\n60\n40\n150\n0\nENDSEC\n0\nEOF\n";
    let import_list = || {
        let (list, choices) = (List::read(list.as_bytes()).unwrap(), Choices::default());
        list.propose(&choices, plan, &progress).unwrap()
    };
    time("Import a row for each unit, up to 40,000", least_ms(2, import_list));
    let import_drawing =
        || Drawing::read(drawing.as_bytes())?.trace(Some(1.0), &progress)?.outlines(&[], &progress)?.ship("");
    time("Import a DXF entity for each unit", least_ms(2, || import_drawing().unwrap()));

    let checked = Checked::new(plan.clone(), today(), &progress).unwrap();
    for &(format, extension, _) in ReportFormat::ALL {
        rows.push((
            format!("Report, {extension}"),
            least_ms(1, || checked.overlap_report(format, Paper::A3, &progress).unwrap()),
        ));
    }
    for &(format, extension, _) in ExportFormat::ALL {
        let mut size = 0;
        rows.push((
            format!("Export, {extension}"),
            least_ms(1, || size = checked.export(format, &View::default(), Paper::A3, &progress).unwrap().bytes.len()),
        ));
        rows.push((format!("Export, {extension}: size in kB"), size as f64 / 1e3));
    }
}

fn memory(plan: &Plan, rows: &mut Vec<Row>) {
    let text = format::plan_text(plan);
    let (mut editor, open) = megabytes_kept(|| match format::parse(&text) {
        Ok(format::Document::Plan(plan)) => Editor::new(plan),
        other => panic!("{other:?}"),
    });
    let ((), steps) = megabytes_kept(|| {
        for step in 0..1_000 {
            let first = plan.stow[DeckIndex(step % plan.stow.len())].iter().take(if step % 2 == 0 { 200 } else { 1 });
            editor.select(first.map(|unit| unit.id));
            editor.arrange(Arrangement::Reverse);
        }
    });
    rows.extend([
        ("Memory of the open plan, MB".into(), open),
        ("1,000 undo steps, half of 200 cars, MB".into(), steps),
    ]);
}

pub fn run() {
    let columns = SIZES.map(|units| {
        let (plan, mut rows) = (full_ship(&mut fastrand::Rng::with_seed(2), Pattern::Rows, units), Vec::new());
        [in_the_window, in_the_background, memory].into_iter().for_each(|measure| measure(&plan, &mut rows));
        rows
    });
    println!("| ms, for so many units | 100 | 1,000 | 11,000 | 110,000 | Last step |\n|---|--:|--:|--:|--:|--:|");
    for (row, (name, _)) in columns[0].iter().enumerate() {
        let figures = columns.each_ref().map(|column| column[row].1);
        let cells = figures.map(|figure| format!("{figure:.*}", usize::from(figure < 20.0)));
        println!("| {name} | {} | {:.1}× |", cells.join(" | "), figures[3] / figures[2]);
    }
}
