//! The tools' icons.

use egui::{Context, Image, Rect, TextureHandle, TextureOptions, pos2, vec2};

use super::Command::{self, *};

/// In the order of `assets/tools.svg`.
pub(super) const TOOLS: [Command; 8] =
    [SelectTool, PlaceTool, FillTool, SplitTool, AreaTool, MeasureTool, PanelTool, ShipTool];

pub(super) struct Icons(TextureHandle);

impl Icons {
    pub fn new(ctx: &Context) -> Self {
        let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        Self(ctx.load_texture("tools", super::rasterise(include_str!("../../assets/tools.svg")), smooth))
    }

    pub fn of(&self, command: Command) -> Option<Image<'static>> {
        let index = TOOLS.iter().position(|&tool| tool == command)? as f32;
        let [left, right] = [index, index + 1.0].map(|edge| edge / TOOLS.len() as f32);
        Some(Image::new((self.0.id(), vec2(16.0, 16.0))).uv(Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0))))
    }
}
