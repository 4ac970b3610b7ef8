//! A scanned plan under a deck, to trace over. It is an aid to drawing, and is not saved.

use egui::epaint::{Mesh, Vertex};
use egui::{Color32, ColorImage, Painter, TextureHandle, TextureOptions, Ui, pos2};
use image::{ImageDecoder, ImageError, ImageReader, Limits};

use super::camera::Camera;
use crate::editor::{Editor, Gesture, Notice, Tool};
use crate::geometry::{Bounds, Point, point};
use crate::model::Quantity;
use crate::ui::form::Form;
use crate::ui::{App, Command};

const MOST_PIXELS: u64 = 100_000_000;

pub(in crate::ui) struct Scan {
    texture: TextureHandle,
    /// The id of the deck that it lies under.
    deck: String,
    /// Counter-clockwise from the bottom left, in that deck's coordinates.
    corners: [Point; 4],
    /// Where the two ends of the tape really are.
    known: [Point; 2],
}

impl Scan {
    /// Scaled down, if need be, to what the graphics card takes.
    pub fn decode(bytes: &[u8], longest_side: usize) -> Result<ColorImage, String> {
        let text = |error: ImageError| error.to_string();
        let mut reader =
            ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
        reader.limits(Limits::default());
        let mut decoder = reader.into_decoder().map_err(text)?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MOST_PIXELS || decoder.total_bytes() > 4 * MOST_PIXELS {
            return Err("too large; the limit is 100,000,000 pixels a picture".into());
        }
        let (orientation, side) = (decoder.orientation().map_err(text)?, longest_side.min(8_192) as u32);
        let mut image = image::DynamicImage::from_decoder(decoder).map_err(text)?;
        image = if width.max(height) > side { image.thumbnail(side, side) } else { image };
        image.apply_orientation(orientation);
        Ok(ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image.into_rgba8()))
    }

    pub(super) fn paint(&self, painter: &Painter, camera: Camera, editor: &Editor) {
        let Some(deck) = editor.plan().ship.deck_index(&self.deck) else { return };
        let (camera, mut mesh) = (camera.shifted(editor.layout().shift(deck)), Mesh::with_texture(self.texture.id()));
        let uvs = [pos2(0.0, 1.0), pos2(1.0, 1.0), pos2(1.0, 0.0), pos2(0.0, 0.0)];
        // Paper at full strength would drown the dark theme's pale lines and text.
        let color = Color32::WHITE.gamma_multiply(if painter.ctx().theme() == egui::Theme::Dark { 0.28 } else { 0.55 });
        mesh.vertices.extend(self.corners.iter().zip(uvs).map(|(&corner, uv)| Vertex {
            pos: camera.to_screen(corner),
            uv,
            color,
        }));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}

impl App {
    pub(in crate::ui) fn show_scan(&mut self, name: String, picture: ColorImage) {
        let deck = self.editor.ship_state().deck;
        let own = &self.editor.plan().ship.decks[deck];
        let (outline, shape) = (own.outline.bounds(), point(1.0, picture.height() as f64 / picture.width() as f64));
        let place = Bounds::centred(outline.centre(), shape * outline.size().x);
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        let (texture, known) =
            (self.ctx.load_texture(name, picture, options), [Point::ZERO, point(outline.max.x, 0.0)]);
        self.canvas.scan = Some(Scan { texture, deck: own.id.clone(), corners: place.corners(), known });
        self.canvas.camera.fit(place.shifted(self.editor.layout().shift(deck)));
        self.editor.set_tool(Tool::Measure);
        self.tell(Notice::Done("To scale the scan, drag between two points whose places you know.".into()));
    }
}

/// Beside the measuring tool: scales, turns and moves the scan so that the tape's ends are where they are said to be.
pub(in crate::ui) fn scale_fields(ui: &mut Ui, app: &mut App) {
    let Some(scan) = &mut app.canvas.scan else { return };
    let Some(deck) = app.editor.plan().ship.deck_index(&scan.deck) else { return };
    ui.separator();
    ui.label("To scale the scan, measure between two points of it, and say where they really are.");
    Form::inspect(ui, "scan", |form| {
        for (name, known) in ["Start", "End"].into_iter().zip(&mut scan.known) {
            form.number(&format!("{name} x"), &mut known.x, Quantity::COORDINATE);
            form.number(&format!("{name} y"), &mut known.y, Quantity::COORDINATE);
        }
    });
    let tape = match *app.editor.gesture() {
        Gesture::Tape { from, to, .. } if from.at != to && scan.known[0] != scan.known[1] => {
            Some([from.at, to].map(|end| end + app.editor.layout().shift(from.deck) - app.editor.layout().shift(deck)))
        }
        _ => None,
    };
    if let (true, Some([from, to])) =
        (ui.add_enabled(tape.is_some(), egui::Button::new("Scale the scan")).clicked(), tape)
    {
        // One complex division gives the turn and the scale together.
        let change = (scan.known[1] - scan.known[0]).rotate((to - from) * point(1.0, -1.0)) / from.distance_squared(to);
        scan.corners = scan.corners.map(|corner| scan.known[0] + change.rotate(corner - from));
        app.canvas.camera.fit(Bounds::of(scan.corners).shifted(app.editor.layout().shift(deck)));
        app.request(Command::ShipTool);
    }
}
