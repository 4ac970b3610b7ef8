//! All decks on one canvas: input in, pictures out.

mod blocks;
mod brush;
mod camera;
mod cargo;
mod findings;
mod input;
mod labels;
mod overlay;
mod scan;
mod structure;
mod tools;
mod way;

use std::sync::Arc;

use egui::{Context, Painter, Sense, Ui};

use super::cached::Same;
use super::theme::{self, Palette};
use super::{App, form};
use crate::check::way::Route;
use crate::editor::{Editor, Gesture, Tool};
use crate::geometry::point;
use crate::model::{DeckIndex, PerDeck, Unit};
use crate::summary::{Comparison, Legend};
use brush::{Brush, Meshes, Textures};
use camera::Camera;
use rayon::prelude::*;
pub(super) use scan::{Scan, scale_fields as scan_scale_fields};

pub(super) struct Canvas {
    pub camera: Camera,
    /// A lot is being dragged here from the cargo list.
    pub expects_drop: bool,
    pub scan: Option<Scan>,
    /// The view to go back to once a lot's footprint has been drawn, off the ship.
    pub before_footprint: Option<Camera>,
    pub playback: way::Playback,
    way: way::Layer,
    input: input::Input,
    textures: Textures,
    decks: PerDeck<DeckLayers>,
    needs_first_view: bool,
    /// Until the planner moves the camera from here, the first view follows the size of the window.
    first_view: Option<Camera>,
}

#[derive(Default)]
struct DeckLayers {
    structure: structure::Layer,
    cargo: cargo::Layer,
    blocks: blocks::Layer,
    findings: findings::Layer,
    labels: labels::Layer,
}

/// All that a picture of one deck depends on, but for what is on the deck.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    /// In the deck's coordinates.
    camera: Camera,
    palette: Palette,
    pixels_per_point: f32,
}

/// One deck, about to be painted.
#[derive(Clone, Copy)]
struct Scene<'a> {
    editor: &'a Editor,
    deck: DeckIndex,
    look: Look,
    painter: &'a Painter,
    textures: &'a Textures,
}

/// Changes when a deck's units at rest do, or how they are filtered and coloured.
type StowKey = (Same<Vec<Unit>>, Same<Legend>);

impl Scene<'_> {
    fn stow_key(self) -> StowKey {
        (Same(self.editor.at_rest().plan().stow[self.deck].clone()), Same(self.editor.filter().legend().clone()))
    }

    fn make(self, draw: impl FnOnce(&mut Brush)) -> Meshes {
        let mut brush = Brush::new(self.painter.ctx(), self.textures, self.look.camera);
        draw(&mut brush);
        brush.finish()
    }

    fn paint(self, meshes: &Meshes) {
        // Under one clip, egui would join them in a buffer that it copies each time that it has to grow.
        for (mesh, bounds) in meshes {
            self.painter.with_clip_rect(bounds.expand(2.0)).add(egui::Shape::Mesh(mesh.clone()));
        }
    }

    /// For what changes from frame to frame.
    fn sketch(self, draw: impl FnOnce(&mut Brush)) {
        self.paint(&self.make(draw));
    }
}

impl Canvas {
    pub fn new(ctx: &Context) -> Self {
        let (input, decks, playback, way) = Default::default();
        Self {
            camera: Camera::new(),
            expects_drop: false,
            scan: None,
            before_footprint: None,
            input,
            playback,
            way,
            textures: Textures::new(ctx),
            decks,
            needs_first_view: true,
            first_view: None,
        }
    }

    /// For another plan.
    pub fn start_afresh(&mut self) {
        (self.decks, self.input, self.needs_first_view) = (PerDeck::new(), input::Input::default(), true);
        (self.scan, self.before_footprint) = (None, None);
    }

    /// The whole ship. The view then follows the size of the canvas, until the planner moves it.
    pub fn fit_ship(&mut self, editor: &mut Editor) {
        editor.lay_out(self.camera.room());
        let (ship, above) = (editor.layout().bounds(), point(0.0, 0.6 * editor.layout().spacing()));
        self.camera.fit(ship.join(ship.shifted(above)));
        self.first_view = Some(self.camera);
    }

    fn paint(&mut self, ui: &Ui, editor: &Editor, route: Option<&Route>, changes: Option<&Arc<Comparison>>) {
        let (painter, palette) = (ui.painter_at(self.camera.screen), theme::palette(ui));
        painter.rect_filled(self.camera.screen, 0, palette.sea);
        self.decks.resize_with(editor.plan().stow.len(), DeckLayers::default);
        let scene = |deck: DeckIndex| {
            let camera = self.camera.shifted(editor.layout().shift(deck));
            let look = Look { camera, palette, pixels_per_point: ui.pixels_per_point() };
            Scene { editor, deck, look, painter: &painter, textures: &self.textures }
        };
        let in_view = |scene: &Scene| {
            let deck = editor.shown().deck(scene.deck);
            let extent = deck.site().plating.bounds().grown(editor.layout().spacing()).join(deck.index().extent());
            extent.meets(scene.look.camera.visible())
        };
        let (folded, scenes): (Vec<_>, Vec<_>) =
            self.decks.keys().map(scene).filter(in_view).partition(|scene| editor.layout().is_folded(scene.deck));
        folded.into_iter().for_each(labels::folded_heading);

        // After a change of port or of gaps, finding every deck's blocks anew is most of the frame.
        let layers = self.decks.iter_mut_enumerated().map(|(deck, layers)| (scene(deck), &mut layers.blocks));

        let outdated: Vec<_> = layers.filter(|(scene, layer)| layer.is_outdated(*scene) && in_view(scene)).collect();
        outdated.into_par_iter().with_min_len(2).for_each(|(scene, layer)| _ = layer.of(scene));

        // Layer by layer, since a unit on its way to another deck hangs over both.
        scenes.iter().for_each(|&scene| self.decks[scene.deck].structure.paint(scene));
        self.scan.iter().for_each(|scan| scan.paint(&painter, self.camera, editor));
        scenes.iter().for_each(|&scene| self.decks[scene.deck].cargo.paint(scene));
        scenes.iter().for_each(|&scene| self.decks[scene.deck].blocks.paint(scene, changes));
        let with_blockers: Vec<_> =
            editor.verdict().blocked().filter(|own| own.waived.is_none() && !own.blockers().is_empty()).collect();
        scenes.iter().for_each(|&scene| self.decks[scene.deck].findings.paint(scene, &with_blockers));
        scenes.iter().for_each(|&scene| self.decks[scene.deck].cargo.paint_selection(scene));
        scenes.iter().for_each(|&scene| overlay::on_deck(scene));
        for &scene in &scenes {
            let DeckLayers { labels, structure, blocks, .. } = &mut self.decks[scene.deck];
            labels.paint(scene, &with_blockers, blocks.of(scene), structure.parts(scene));
        }
        overlay::on_sheet(&painter, self.camera, editor, palette);
        if let Some(route) = route {
            let ghost = self.playback.ghost(route, ui.input(|input| input.time));
            scenes.iter().for_each(|&scene| self.way.paint(scene, route, ghost));
        }
        scenes.iter().for_each(|&scene| tools::paint(scene));
        overlay::rulers(&painter, self.camera, editor, palette);
    }
}

/// Reads the pointer. This comes before the panels are drawn, so that they show its result in the same frame.
pub(super) fn read_input(ui: &Ui, app: &mut App) {
    let is_covered = !app.dialogs.is_empty() || app.had_popup;
    input::read(ui, &mut app.canvas, &mut app.editor, is_covered, app.was_typing);
}

pub(super) fn show(ui: &mut Ui, app: &mut App) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Decks"));
    let response = form::named(response, "Decks");
    if app.editor.footprint_room().is_none() {
        app.canvas.camera = app.canvas.before_footprint.take().unwrap_or(app.canvas.camera);
    }
    let (was, was_first_view) = (app.canvas.camera.screen, app.canvas.first_view == Some(app.canvas.camera));
    // The findings take more room as they come, which must not move the decks under the planner's hand.
    let is_untouched = app.editor.undo_name().is_none()
        && *app.editor.tool() == Tool::Select
        && matches!(app.editor.gesture(), Gesture::Idle)
        && app.editor.selection().units.is_empty();
    let is_resized = was_first_view && (was.width() != rect.width() || was != rect && is_untouched);
    if app.canvas.camera.screen != rect {
        app.canvas.camera.resize(rect);
        app.canvas.first_view = was_first_view.then_some(app.canvas.camera);
    }
    if std::mem::take(&mut app.canvas.needs_first_view) || is_resized {
        app.canvas.fit_ship(&mut app.editor);
    }
    let route = app.background.shown_route(&app.editor);
    // The view follows the ghost from deck to deck.
    if let Some((deck, pose)) = route.and_then(|route| app.canvas.playback.ghost(route, ui.input(|input| input.time))) {
        app.canvas.camera.keep_in_view(pose.at + app.editor.layout().shift(deck));
        ui.ctx().request_repaint();
    }
    app.canvas.paint(ui, &app.editor, route, app.background.comparison.as_ref());
    overlay::pointer_hints(&response, &app.editor, app.canvas.input.is_panning);
    overlay::notice(ui, rect, app);
    response
}
