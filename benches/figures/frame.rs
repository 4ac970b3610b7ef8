//! Our work in a frame (input, check, panels, tessellation), beside egui drawing the same cars as stroked polygons.

use std::sync::Arc;

use deckplan::editor::{Editor, Pointer, Spot};
use deckplan::geometry::{Bounds, point};
use deckplan::model::{DeckIndex, Lot, Plan};
use deckplan::ui::{App, Command};
use egui::{Color32, Context, Event, Pos2, RawInput, Rect, Shape, vec2};

use crate::generate::{Pattern, full_ship};
use crate::least_ms;

/// The app with no display, at 1920 × 1080.
pub struct Window {
    ctx: Context,
    pub app: App,
    _recovery: tempfile::TempDir,
}

fn frame(ctx: &Context, events: Vec<Event>, show: impl FnMut(&mut egui::Ui)) {
    let input = RawInput {
        screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
        events,
        ..RawInput::default()
    };
    let mut output = ctx.run_ui(input, show);
    output.textures_delta.clear();
    std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
}

impl Window {
    pub fn new(plan: Plan) -> Self {
        let (ctx, recovery) = (Context::default(), tempfile::tempdir().unwrap());
        let mut window = Self { app: App::new(&ctx, recovery.path().into()), ctx, _recovery: recovery };
        window.app.show_plan(Editor::new(plan), None);
        window.frame([]);
        window
    }

    pub fn frame(&mut self, events: impl Into<Vec<Event>>) {
        frame(&self.ctx, events.into(), |ui| self.app.show(ui));
    }

    /// With the frame that shows its result.
    pub fn command(&mut self, command: Command) {
        self.app.request(command);
        self.frame([]);
        self.frame([]);
    }

    /// Lets the work that an edit has started come to an end, as it does between a planner's commands.
    pub fn settle(&mut self) {
        while self.app.is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.frame([]);
        }
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.frame([Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        }]);
    }

    /// Presses on the first selected unit, and gives where that is.
    pub fn grab(&mut self) -> Pos2 {
        let first = self.app.editor().selection().units[0];
        let at = self.app.screen_position(Spot { deck: first.deck, at: first.unit.pose.at });
        self.button(at, true);
        at
    }
}

pub fn run() {
    let plan = full_ship(&mut fastrand::Rng::with_seed(1), Pattern::Rows, 11_000);
    let mut window = Window::new(plan.clone());
    window.command(Command::FitShip);
    let corners = |placement: deckplan::model::Placement| {
        let corners = window.app.editor().shown().body(&placement.unit).footprint().corners();
        corners.map(|at| window.app.screen_position(Spot { deck: placement.deck, at }))
    };
    let (cars, ctx): (Vec<_>, _) = (plan.units().map(corners).collect(), Context::default());
    let car = |corners: &[Pos2; 4]| Shape::convex_polygon(corners.into(), Color32::LIGHT_BLUE, (1.0, Color32::BLACK));
    let mut times: Vec<_> = (0..100)
        .map(|_| least_ms(1, || frame(&ctx, Vec::new(), |ui| ui.painter().extend(cars.iter().map(car)))))
        .collect();
    times.sort_by(f64::total_cmp);
    let plain = times[times.len() / 2];
    println!(
        "| The whole ship in view | Findings | Median, ms | Against plain polygons | Slowest, ms |\n|---|--:|--:|--:|--:|"
    );
    println!("| egui draws 11,000 stroked polygons | | {plain:.2} | 1.00× | |");

    // The last deck is part empty; the third is full, so that every car dragged lands on others.
    let (last, full) = (plan.stow.len() - 1, 2);
    let drags = [
        ("Dragging 200 cars with snapping, over open deck", last, false, 1.0),
        ("The same over a full deck", full, false, 1.0),
        ("The same from close by, with every finding hatched", full, false, 4.0),
        ("A block of 200 flows over open deck", last, true, 1.0),
        ("The same over a full deck", full, true, 1.0),
    ];
    for (name, deck, flows, zoom) in drags {
        let mut plan = plan.clone();
        let mut block: Vec<_> = plan.units().filter(|placement| placement.deck == DeckIndex(3)).collect();
        block.sort_by(|a, b| a.unit.pose.at.x.total_cmp(&b.unit.pose.at.x));
        let ids: Vec<_> = block[200..400].iter().map(|placement| placement.unit.id).collect();
        let open = Bounds { min: point(0.0, -20.0), max: point(150.0, 20.0) };
        if deck != full {
            let in_the_way: Vec<_> = plan
                .units()
                .filter(|placement| placement.deck == DeckIndex(deck) && open.contains(placement.unit.pose.at))
                .collect();
            plan.remove(&in_the_way.iter().map(|placement| placement.unit.id).collect());
        }
        // As a lot of their own, they are a block.
        let own = plan.add_lot(Lot { id: "Own".into(), count: None, ..plan.lots[block[200].unit.lot].clone() });
        let units = Arc::make_mut(&mut plan.stow[DeckIndex(3)]).iter_mut();
        units.filter(|unit| flows && ids.contains(&unit.id)).for_each(|unit| unit.lot = own);
        let mut window = Window::new(plan);
        window.command(Command::FitShip);
        window.app.editor_mut().select(ids);
        if flows {
            let first = window.app.editor().selection().units[0];
            let spot = Spot { deck: first.deck, at: first.unit.pose.at };
            let pointer =
                Pointer { at: window.app.editor().layout().on_sheet(spot), pixel: 0.05, ..Pointer::default() };
            window.app.editor_mut().double_click(pointer);
        }
        let first = window.app.editor().selection().units[0].unit.pose.at;
        window.grab();
        let target = window.app.screen_position(Spot { deck: DeckIndex(deck), at: first });
        if zoom != 1.0 {
            window.frame([Event::PointerMoved(target), Event::Zoom(zoom)]);
        }
        let time = |step: u32| {
            let at = first + point(0.37 * f64::from(step % 50), 0.11 * f64::from(step % 7));
            let moved = Event::PointerMoved(window.app.screen_position(Spot { deck: DeckIndex(deck), at }));
            (least_ms(1, || window.frame([moved.clone()])), window.app.editor().verdict().findings.len())
        };
        let mut steps: Vec<_> = (0..200).map(time).collect();
        assert_eq!(window.app.editor().carry().map(|carry| carry.fit().is_some()), Some(flows));
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (median, findings) = steps[steps.len() / 2];
        println!("| {name} | {findings} | {median:.2} | {:.2}× | {:.1} |", median / plain, steps[steps.len() - 1].0);
    }
}
