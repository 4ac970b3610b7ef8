//! Turns shapes on a deck into meshes, which are kept from frame to frame and cost next to nothing to draw again.

use std::sync::Arc;

use egui::epaint::{Mesh, PathShape, TessellationOptions, Tessellator, Vertex};
use egui::{Color32, ColorImage, Context, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, pos2, vec2};
use itertools::Itertools;

use super::camera::Camera;
use crate::geometry::{Bounds, Placed, Point, Region, point};
use crate::model::{Lot, Power};

const HATCH_POINTS: f32 = 7.0;
/// From this zoom on, a unit is large enough for an outline to be seen, and few enough are in view to afford it.
pub(super) const OUTLINE_ZOOM: f64 = 5.5;

pub(super) struct Textures {
    vehicles: TextureHandle,
    hatch: TextureHandle,
}

impl Textures {
    pub fn new(ctx: &Context) -> Self {
        let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        let stripe =
            |index: usize| if (index % 16 + index / 16) % 16 < 5 { Color32::WHITE } else { Color32::TRANSPARENT };
        Self {
            vehicles: ctx.load_texture(
                "vehicles",
                crate::ui::rasterise(include_str!("../../../assets/vehicles.svg")),
                smooth,
            ),
            hatch: ctx.load_texture(
                "hatch",
                ColorImage::new([16, 16], (0..256).map(stripe).collect()),
                TextureOptions::LINEAR_REPEAT,
            ),
        }
    }
}

/// A cell of `assets/vehicles.svg`.
#[derive(Clone, Copy)]
pub(super) enum Sprite {
    Car,
    Van,
    Truck,
    Trailer,
    Plain,
    Mark,
}

impl Sprite {
    pub fn of(lot: &Lot) -> Self {
        let height = lot.height.unwrap_or(if lot.length > 5.6 { 3.0 } else { 1.5 });
        match lot.weight.unwrap_or_default() / lot.length {
            _ if lot.footprint.is_some() => Self::Plain,
            _ if lot.power == Some(Power::Unpowered) => Self::Trailer,
            _ if height < 2.2 => Self::Car,
            2.1.. if lot.length > 11.0 => Self::Trailer,
            ..1.0 => Self::Van,
            _ => Self::Truck,
        }
    }

    /// `within` runs from -0.5 to 0.5 over the vehicle.
    fn uv(self, within: Point) -> Pos2 {
        let cell = point(f64::from(self as u8 % 2), f64::from(self as u8 / 2));
        let uv = (cell + 0.5 + within * 0.5) / point(2.0, 4.0);
        pos2(uv.x as f32, uv.y as f32)
    }
}

/// What has been painted, bottom layer first, each with the box round it.
pub(super) type Meshes = Vec<(Arc<Mesh>, Rect)>;

pub(super) struct Brush {
    /// In the deck's coordinates.
    pub camera: Camera,
    tessellator: Tessellator,
    fills: Mesh,
    sprites: Mesh,
    hatches: Mesh,
    lines: Mesh,
}

impl Brush {
    pub fn new(ctx: &Context, textures: &Textures, camera: Camera) -> Self {
        Self {
            camera,
            tessellator: Tessellator::new(ctx.pixels_per_point(), TessellationOptions::default(), [1, 1], Vec::new()),
            fills: Mesh::default(),
            sprites: Mesh::with_texture(textures.vehicles.id()),
            hatches: Mesh::with_texture(textures.hatch.id()),
            lines: Mesh::default(),
        }
    }

    pub fn finish(self) -> Meshes {
        let with_bounds = |mesh: Mesh| {
            let bounds = mesh.calc_bounds();
            (Arc::new(mesh), bounds)
        };
        [self.fills, self.sprites, self.hatches, self.lines]
            .into_iter()
            .filter(|mesh| !mesh.is_empty())
            .map(with_bounds)
            .collect()
    }

    fn add(mesh: &mut Mesh, corners: impl IntoIterator<Item = Vertex>) {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(corners);
        (first + 2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(first, last - 1, last));
    }

    pub fn fill(&mut self, triangles: &[[Point; 3]], color: Color32) {
        for triangle in triangles {
            let corner = |p| Vertex { pos: self.camera.to_screen(p), uv: egui::epaint::WHITE_UV, color };
            Self::add(&mut self.fills, triangle.map(corner));
        }
    }

    /// Stripes, over a tint of the same colour.
    pub fn hatch(&mut self, triangles: &[[Point; 3]], color: Color32, tint: f32) {
        // The middle of a stripe, which is solid.
        let solid = pos2(1.5 / 16.0, 1.5 / 16.0);
        for corners in triangles.iter().map(|triangle| triangle.map(|p| self.camera.to_screen(p))) {
            Self::add(
                &mut self.hatches,
                corners.map(|pos| Vertex { pos, uv: solid, color: color.gamma_multiply(tint) }),
            );
            Self::add(&mut self.hatches, corners.map(|pos| Vertex { pos, uv: pos / HATCH_POINTS, color }));
        }
    }

    pub fn ring(&mut self, points: &[Point], stroke: impl Into<Stroke>) {
        let mut points: Vec<_> = points.iter().map(|&p| self.camera.to_screen(p)).collect();
        points.dedup_by(|a, b| a.distance_sq(*b) < 0.25);
        // egui mitres its corners, so a sharp one would spike across the screen. Such a ring is drawn edge by edge.
        let is_sharp = |(a, b, c): (&Pos2, &Pos2, &Pos2)| (*b - *a).normalized().dot((*c - *b).normalized()) < -0.7;
        let stroke = stroke.into();
        if points.len() > 1 && points[0].distance_sq(points[points.len() - 1]) < 0.25 {
            points.pop();
        }
        if points.len() > 2 && !points.iter().circular_tuple_windows().any(is_sharp) {
            return self.tessellator.tessellate_path(&PathShape::closed_line(points, stroke), &mut self.lines);
        }
        for (&from, &to) in points.iter().circular_tuple_windows() {
            self.tessellator.tessellate_line_segment([from, to], stroke, &mut self.lines);
        }
    }

    pub fn outline(&mut self, region: &Region, stroke: impl Into<Stroke> + Copy) {
        region.rings().for_each(|ring| self.ring(&ring, stroke));
    }

    pub fn line(&mut self, from: Point, to: Point, stroke: impl Into<Stroke>) {
        self.tessellator.tessellate_line_segment([from, to].map(|p| self.camera.to_screen(p)), stroke, &mut self.lines);
    }

    pub fn shape(&mut self, shape: Shape) {
        self.tessellator.tessellate_shape(shape, &mut self.lines);
    }

    /// Marks a place where something is wrong.
    pub fn cross(&mut self, at: Point, colour: Color32) {
        let centre = self.camera.to_screen(at);
        self.shape(Shape::circle_stroke(centre, 11.0, (2.0, colour)));
        for arm in [vec2(6.0, 6.0), vec2(6.0, -6.0)] {
            self.shape(Shape::line_segment([centre - arm, centre + arm], (2.5, colour)));
        }
    }

    pub fn unit(&mut self, unit: &Placed, sprite: Sprite, color: Color32) {
        let (bounds, camera) = (unit.shape.bounds(), self.camera);
        let vertex = |p: Point| Vertex {
            pos: camera.to_screen(unit.frame.to_deck(p)),
            uv: sprite.uv((p - bounds.centre()) / bounds.size()),
            color,
        };
        if unit.shape.is_rectangle() {
            // A transparent rim, a point wide, smooths the edge.
            let rim = (1.0 / camera.zoom).min(0.4 * bounds.size().min_element());
            Self::add(&mut self.sprites, bounds.grown(rim).corners().map(vertex));
        } else {
            unit.shape.each_piece(|piece| Self::add(&mut self.sprites, piece.iter().copied().map(vertex)));
        }
    }

    pub fn strip(&mut self, bounds: Bounds, color: Color32) {
        self.fills.add_colored_rect(self.camera.rect(bounds), color.gamma_multiply(0.85));
    }

    pub fn unit_outline(&mut self, unit: &Placed, stroke: impl Into<Stroke> + Copy) {
        if unit.shape.is_rectangle() {
            self.ring(&unit.corners(), stroke)
        } else {
            self.outline(&unit.region(), stroke)
        }
    }

    /// An outline, or from far off a mark that costs one quad.
    pub fn highlight(&mut self, unit: &Placed, color: Color32) {
        if self.camera.zoom < OUTLINE_ZOOM {
            self.unit(unit, Sprite::Mark, color);
        } else {
            self.unit_outline(unit, (2.0, color));
        }
    }
}
