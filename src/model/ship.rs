use super::{DeckIndex, Panel, PerDeck, Ramp, Stability};
use crate::geometry::{Region, Ring};
use crate::wording::{counted, tenths};

/// The decks, the ramps between them, and the stations that places are named by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ship {
    pub name: String,
    /// From the bottom up, where floor heights do not say otherwise.
    pub decks: PerDeck<Deck>,
    pub ramps: Vec<Ramp>,
    pub holds: Vec<Hold>,
    pub frames: Option<Frames>,
    pub stability: Option<Stability>,
}

/// One level of the ship, with all that is fixed to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    pub id: String,
    /// Above the keel.
    pub floor: Option<f64>,
    pub limits: Limits,
    pub outline: Ring,
    pub holes: Vec<Ring>,
    pub obstacles: Vec<Obstacle>,
    pub zones: Vec<Zone>,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// From the floor to the fixed deckhead.
    pub clear_height: Option<f64>,
    /// Tonnes a square metre.
    pub max_load: Option<f64>,
    pub max_axle_load: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub id: String,
    pub outline: Ring,
}

/// Its limits replace the deck's inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub id: String,
    pub outline: Ring,
    pub keep_clear: bool,
    pub limits: Limits,
}

/// A stretch of the ship's length, on every deck.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub id: String,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frames {
    /// The x of frame 0.
    pub origin: f64,
    pub spacing: f64,
}

impl Ship {
    /// One bare deck, to draw a ship from.
    pub fn blank() -> Self {
        let outline = [(0.0, -15.0), (150.0, -15.0), (180.0, 0.0), (150.0, 15.0), (0.0, 15.0)];
        let outline = Ring::new(outline.map(Into::into).to_vec()).expect("a simple outline");
        Self { name: "New ship".into(), decks: vec![Deck::new("1", outline)].into(), ..Self::default() }
    }

    pub fn deck_index(&self, id: &str) -> Option<DeckIndex> {
        self.decks.position(|deck| deck.id == id)
    }

    /// The same value for each deck.
    pub fn per_deck<T: Clone>(&self, value: T) -> PerDeck<T> {
        vec![value; self.decks.len()].into()
    }

    /// The order of the paper plan.
    pub fn decks_from_top(&self) -> Vec<DeckIndex> {
        let mut order: Vec<_> = self.decks.keys().rev().collect();
        if let Some(floors) = self.decks.iter().map(|deck| deck.floor).collect::<Option<PerDeck<_>>>() {
            order.sort_by(|&a, &b| floors[b].total_cmp(&floors[a]));
        }
        order
    }

    pub fn hold_at(&self, x: f64) -> Option<&Hold> {
        self.holds.iter().find(|hold| (hold.from..hold.to).contains(&x))
    }

    /// The nearest frame.
    pub fn frame_at(&self, x: f64) -> Option<i64> {
        self.frames.map(|frames| ((x - frames.origin) / frames.spacing).round() as i64)
    }

    /// "hold 2, frame 105", or as much of that as the ship has.
    pub fn station(&self, x: f64) -> String {
        let hold = self.hold_at(x).map(|hold| format!("hold {}", hold.id));
        let frame = self.frame_at(x).map(|frame| format!("frame {frame}"));
        hold.into_iter().chain(frame).collect::<Vec<_>>().join(", ")
    }

    /// The landings on one deck, each with its ramp and where that leads.
    pub fn landings<'a>(&'a self, deck: &'a str) -> impl Iterator<Item = (&'a Ramp, &'a Ring, Option<&'a str>)> {
        self.ramps.iter().flat_map(move |ramp| {
            ramp.ends().filter(move |end| end.deck == deck).map(move |end| {
                let far = ramp.other_end(end);
                (ramp, &end.landing, far.map(|far| far.deck.as_str()))
            })
        })
    }
}

impl Deck {
    pub fn new(id: impl Into<String>, outline: Ring) -> Self {
        let (holes, obstacles, zones, panels) = Default::default();
        Self { id: id.into(), floor: None, limits: Limits::default(), outline, holes, obstacles, zones, panels }
    }

    /// "4,230.1 m², 162.4 × 28.0 m, 19 obstacles of 56.5 m²".
    pub fn size_text(&self) -> String {
        let (size, obstacles) = (self.outline.bounds().size(), counted(self.obstacles.len(), "obstacle"));
        let taken =
            Region::union(self.obstacles.iter().map(|obstacle| Region::within(obstacle.outline.points()))).area();
        let area = |area: f64| if area < 100.0 { format!("{:.2}", area + 0.0) } else { tenths(area) };
        format!("{} m², {:.2} × {:.2} m, {obstacles} of {} m²", area(self.outline.area()), size.x, size.y, area(taken))
    }

    /// The outline less the union of the holes.
    pub fn plating(&self) -> Region {
        // Clipper's non-zero fill takes overlapping holes as their union.
        let holes = Region::side_by_side(self.holes.iter().map(|hole| Region::within(hole.points())));
        Region::within(self.outline.points()).difference(&holes)
    }
}
