//! Paints egui's meshes with no graphics card, so that the window can be pictured on any machine.

use std::collections::HashMap;

use egui::epaint::{Mesh, Primitive, Vertex};
use egui::{Color32, ColorImage, Context, FullOutput, ImageData, Pos2, Rect, TextureId, TexturesDelta};
use image::RgbaImage;

#[derive(Default)]
pub struct Raster {
    textures: HashMap<TextureId, ColorImage>,
}

impl egui_kittest::TestRenderer for Raster {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(image) = change.image;
                let Some([left, top]) = change.pos else {
                    self.textures.insert(id, ColorImage::clone(&image));
                    continue;
                };
                let texture = self.textures.get_mut(&id).unwrap();
                for (index, &pixel) in image.pixels().iter().enumerate() {
                    texture[(left + index % image.width(), top + index / image.width())] = pixel;
                }
            }
        }
        delta.free.clear();
    }

    fn render(&mut self, ctx: &Context, output: &FullOutput) -> Result<RgbaImage, String> {
        let size = ctx.content_rect().size();
        let mut picture = ColorImage::filled([size.x as usize, size.y as usize], Color32::BLACK);
        for clipped in ctx.tessellate(output.shapes.clone(), 1.0) {
            if let Primitive::Mesh(mesh) = &clipped.primitive {
                self.paint(&mut picture, mesh, clipped.clip_rect.intersect(ctx.content_rect()));
            }
        }
        let bytes = picture.pixels().iter().flat_map(|pixel| pixel.to_opaque().to_array()).collect();
        Ok(RgbaImage::from_raw(size.x as u32, size.y as u32, bytes).unwrap())
    }
}

impl Raster {
    fn paint(&self, picture: &mut ColorImage, mesh: &Mesh, clip: Rect) {
        let texture = &self.textures[&mesh.texture_id];
        for triangle in mesh.triangles() {
            let corners = triangle.map(|index| mesh.vertices[index as usize]);
            let area = Rect::from_points(&corners.map(|corner| corner.pos)).intersect(clip);
            for y in area.top().round() as usize..area.bottom().round() as usize {
                for x in area.left().round() as usize..area.right().round() as usize {
                    // Just off the pixel's centre, so that no pixel lies on an edge that two triangles share.
                    let centre = Pos2::new(x as f32 + 0.5013, y as f32 + 0.5037);
                    if let Some(colour) = shade(&corners, centre, texture) {
                        picture[(x, y)] = picture[(x, y)].blend(colour);
                    }
                }
            }
        }
    }
}

/// The triangle's colour at a point, if it covers it.
fn shade(corners: &[Vertex; 3], at: Pos2, texture: &ColorImage) -> Option<Color32> {
    let twice_area = |a: Pos2, b: Pos2, c: Pos2| (b - a).dot((c - a).rot90());
    let [a, b, c] = corners.map(|corner| corner.pos);
    let weights = [twice_area(at, b, c), twice_area(a, at, c), twice_area(a, b, at)];
    let weights = weights.map(|weight| weight / twice_area(a, b, c));
    if !weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
        return None;
    }
    let mixed = |figure: &dyn Fn(&Vertex) -> f32| (0..3).map(|own| weights[own] * figure(&corners[own])).sum::<f32>();
    let texel = |share: f32, size: usize| ((share.max(0.0) * size as f32) as usize) % size;
    let column = texel(mixed(&|corner| corner.uv.x), texture.width());
    let row = texel(mixed(&|corner| corner.uv.y), texture.height());
    let [red, green, blue, alpha] =
        [0, 1, 2, 3].map(|channel| mixed(&|corner| corner.color[channel].into()).round() as u8);
    Some(Color32::from_rgba_premultiplied(red, green, blue, alpha) * texture[(column, row)])
}
