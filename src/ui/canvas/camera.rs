use egui::{Pos2, Rect, Vec2, pos2};

use crate::geometry::{Bounds, Point, point};

/// Points on screen to the metre, least and most.
const ZOOM: (f64, f64) = (0.02, 2_000.0);
/// Framing one car should still show its neighbours.
const FRAMING_ZOOM: f64 = 34.0;
const MARGIN: Point = point(36.0, 56.0);

/// Which part of the sheet is on screen. The rules never see it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) struct Camera {
    pub screen: Rect,
    centre: Point,
    pub zoom: f64,
}

fn flipped(vector: Vec2) -> Point {
    point(vector.x.into(), (-vector.y).into())
}

impl Camera {
    pub fn new() -> Self {
        Self { screen: Rect::from_min_size(Pos2::ZERO, Vec2::splat(600.0)), centre: Point::ZERO, zoom: 1.0 }
    }

    pub fn to_screen(self, on_sheet: Point) -> Pos2 {
        let offset = (on_sheet - self.centre) * self.zoom;
        pos2(self.screen.center().x + offset.x as f32, self.screen.center().y - offset.y as f32)
    }

    pub fn to_sheet(self, on_screen: Pos2) -> Point {
        self.centre + flipped(on_screen - self.screen.center()) / self.zoom
    }

    /// The same view in a deck's own coordinates, given what takes those to the sheet's.
    pub fn shifted(self, shift: Point) -> Self {
        Self { centre: self.centre - shift, ..self }
    }

    pub fn rect(self, bounds: Bounds) -> Rect {
        Rect::from_two_pos(self.to_screen(bounds.min), self.to_screen(bounds.max))
    }

    pub fn visible(self) -> Bounds {
        Bounds::between(self.to_sheet(self.screen.min), self.to_sheet(self.screen.max))
    }

    /// For a canvas of another size. What is on screen stays where it is.
    pub fn resize(&mut self, screen: Rect) {
        self.centre = self.to_sheet(screen.center());
        self.screen = screen;
    }

    pub fn pan(&mut self, by: Vec2) {
        self.centre -= flipped(by) / self.zoom;
    }

    /// Pans as little as it takes to have a point well inside the screen.
    pub fn keep_in_view(&mut self, on_sheet: Point) {
        let half = self.visible().size() * 0.35;
        self.centre = self.centre.clamp(on_sheet - half, on_sheet + half);
    }

    pub fn zoom_about(&mut self, fixed: Pos2, factor: f64) {
        let before = self.to_sheet(fixed);
        self.zoom = (self.zoom * factor).clamp(ZOOM.0, ZOOM.1);
        self.centre += before - self.to_sheet(fixed);
    }

    pub fn zoom_in_place(&mut self, factor: f64) {
        self.zoom_about(self.screen.center(), factor);
    }

    pub fn room(self) -> Point {
        (flipped(self.screen.size()).abs() - MARGIN).max(Point::splat(50.0))
    }

    pub fn fit(&mut self, bounds: Bounds) {
        if !bounds.is_empty() {
            self.zoom = (self.room() / bounds.size()).min_element().clamp(ZOOM.0, ZOOM.1);
            self.centre = bounds.centre();
        }
    }

    pub fn frame(&mut self, bounds: Bounds) {
        self.fit(bounds.grown(1.5));
        self.zoom = self.zoom.min(FRAMING_ZOOM);
    }
}
