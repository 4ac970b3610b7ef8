//! The outline of each block, and of what has changed since an earlier plan.

use std::sync::Arc;

use super::{Brush, Look, Meshes, Same, Scene, StowKey};
use crate::geometry::Region;
use crate::summary::{self, Block, Comparison};
use crate::ui::cached::Cached;

/// With more blocks on a deck, their outlines are no help.
const MOST_OUTLINED: usize = 60;

pub(super) struct Outlined {
    pub block: Block,
    /// From the fullest to the shortest.
    pub labels: [String; 3],
    outline: Region,
}

#[derive(Default)]
pub(super) struct Layer {
    blocks: Cached<StowKey, Vec<Outlined>>,
    outlines: Cached<(StowKey, Look), Meshes>,
    changes: Cached<(Same<Comparison>, Look), Meshes>,
}

fn outlined(scene: Scene) -> Vec<Outlined> {
    let deck = scene.editor.at_rest().deck(scene.deck);
    let blocks = summary::blocks(deck, |lot| scene.editor.filter().shows(lot)).into_iter().take(MOST_OUTLINED);
    let blocks = blocks.filter(|block| block.units.len() > 1);
    blocks.map(|block| Outlined { labels: block.labels(deck.plan), outline: block.outline(deck), block }).collect()
}

impl Layer {
    pub fn is_outdated(&self, scene: Scene) -> bool {
        self.blocks.peek(&scene.stow_key()).is_none()
    }

    /// The largest first.
    pub fn of(&mut self, scene: Scene) -> &[Outlined] {
        self.blocks.get(scene.stow_key(), || outlined(scene))
    }

    pub fn paint(&mut self, scene: Scene, changes: Option<&Arc<Comparison>>) {
        let (blocks, palette) = (self.blocks.get(scene.stow_key(), || outlined(scene)), scene.look.palette);
        scene.paint(self.outlines.get((scene.stow_key(), scene.look), || {
            let in_view = blocks.iter().filter(|own| own.block.bounds.meets(scene.look.camera.visible()));
            scene.make(|brush| in_view.for_each(|own| brush.outline(&own.outline, (1.0, palette.edge))))
        }));
        if let Some(changes) = changes {
            scene.paint(
                self.changes.get((Same(changes.clone()), scene.look), || {
                    scene.make(|brush| draw_changes(brush, scene, changes))
                }),
            );
        }
    }
}

/// Places that were given up are hatched, and new ones have a bold outline.
fn draw_changes(brush: &mut Brush, scene: Scene, changes: &Comparison) {
    let (deck, palette) = (&scene.editor.plan().ship.decks[scene.deck].id, scene.look.palette);
    let [old, new] = [0, 1].map(|side| Region::union(changes.lots.iter().map(|change| change.ground(side, deck))));
    let old = old.difference(&new);
    brush.hatch(&old.triangles().collect::<Vec<_>>(), palette.guide, 0.1);
    brush.outline(&old, (1.0, palette.guide));
    brush.outline(&new, (5.0, palette.paper));
    brush.outline(&new, (2.5, palette.guide));
}
