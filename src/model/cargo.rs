use super::{Facet, Port};
use crate::geometry::{Gaps, Ring, Shape};
use crate::wording::{decimals, has_words, one_line, rounded};

/// One booking: a number of identical units, carried between two ports. Sizes and weights are those of one unit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lot {
    pub id: String,
    pub name: Option<String>,
    pub length: f64,
    pub width: f64,
    pub height: Option<f64>,
    pub weight: Option<f64>,
    pub axle_load: Option<f64>,
    /// Booked. Without it, any number may be placed.
    pub count: Option<u32>,
    /// What really came aboard. Once it is given, it is the number to be placed.
    pub loaded: Option<u32>,
    pub load: Option<String>,
    pub discharge: Option<String>,
    pub power: Option<Power>,
    /// At the rear axle. 0 is tracks. See [`Self::radius`] for a lot with none.
    pub turning_radius: Option<f64>,
    /// Its centre of gravity above its deck. See [`Self::centre_height`] for a lot with none.
    pub vcg: Option<f64>,
    pub shipper: Option<String>,
    /// The carrier's own word for it, such as "Used" or "Static".
    pub kind: Option<String>,
    /// The class and the number of dangerous goods.
    pub imdg: Option<String>,
    pub un: Option<String>,
    pub remarks: Option<String>,
    pub clearances: ClearanceOverrides,
    pub footprint: Option<Ring>,
}

impl Lot {
    pub fn shape(&self) -> Shape {
        self.footprint.as_ref().map_or_else(|| Shape::rectangle(self.length, self.width), Shape::polygon)
    }

    /// A passenger car or the like, which any car deck is built for. All else is high and heavy cargo.
    pub fn is_car(&self) -> bool {
        self.length <= 5.8
            && self.width <= 2.2
            && self.height.is_none_or(|height| height <= 2.2)
            && self.weight.is_none_or(|weight| weight <= 3.5)
    }

    /// Whether it moves only with a tractor fixed to its nose.
    pub fn is_towed(&self) -> bool {
        self.power == Some(Power::Unpowered) && self.length > 6.0
    }

    /// Its turning radius, or the usual one for its length.
    pub fn radius(&self) -> f64 {
        self.turning_radius.unwrap_or(if self.is_towed() { 2.0 } else { 2.5 + 0.25 * self.length })
    }

    /// How many are to be placed, if that is known.
    pub fn due(&self) -> Option<u32> {
        self.loaded.or(self.count)
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// "BK-4101 Hatchback".
    pub fn full_title(&self) -> String {
        match &self.name {
            Some(name) if *name != self.id => format!("{} {name}", self.id),
            _ => self.id.clone(),
        }
    }

    /// Whether each word of a search is in one of its fields, in any case.
    pub fn matches(&self, search: &str) -> bool {
        let goods = self.dangerous_goods().map(|goods| format!("dangerous goods {goods}"));
        let facts = Facet::ALL.into_iter().map(|facet| facet.of(self));
        let all: Vec<_> = facts.chain([&self.name, &self.remarks, &goods].map(Option::as_deref)).flatten().collect();
        has_words(&all.join(" "), search)
    }

    /// "IMDG 3, UN 1263", or as much of that as is given.
    pub fn dangerous_goods(&self) -> Option<String> {
        let class = self.imdg.iter().map(|class| format!("IMDG {class}"));
        let parts: Vec<_> = class.chain(self.un.iter().map(|number| format!("UN {number}"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// "Alpha · Used · IMDG 3, UN 1263 · Keep dry".
    pub fn facts_text(&self) -> String {
        let facts = [self.shipper.clone(), self.kind.clone(), self.dangerous_goods(), self.remarks.clone()];
        one_line(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }

    /// Its own `vcg`, or an estimate from its height.
    pub fn centre_height(&self) -> Option<f64> {
        self.vcg.or(self.height.map(|height| 0.4 * height))
    }

    /// "4.28 × 1.79 × 1.46 m, 1.3 t".
    pub fn figures_text(&self) -> String {
        let sizes: Vec<_> = [self.length, self.width].into_iter().chain(self.height).map(decimals).collect();
        let weight = self.weight.map(|weight| format!(", {} t", rounded(weight, 3))).unwrap_or_default();
        format!("{} m{weight}", sizes.join(" × "))
    }

    /// "count 600 to 540", for each field in which `new` differs.
    pub fn changes_to(&self, new: &Self) -> Vec<String> {
        let fields = |lot: &Lot| {
            let figure = |figure: Option<f64>| figure.map(|figure| figure.to_string());
            [
                ("name", lot.name.clone()),
                ("count", lot.count.map(|count| count.to_string())),
                ("loaded", lot.loaded.map(|count| count.to_string())),
                ("length", figure(Some(lot.length))),
                ("width", figure(Some(lot.width))),
                ("height", figure(lot.height)),
                ("weight", figure(lot.weight)),
                ("axle load", figure(lot.axle_load)),
                ("turning radius", figure(lot.turning_radius)),
                ("centre of gravity", figure(lot.vcg)),
                ("shipper", lot.shipper.clone()),
                ("kind", lot.kind.clone()),
                ("IMDG class", lot.imdg.clone()),
                ("UN number", lot.un.clone()),
                ("remarks", lot.remarks.clone()),
                ("load port", lot.load.clone()),
                ("discharge port", lot.discharge.clone()),
                ("power", lot.power.map(|power| power.name().to_lowercase())),
            ]
        };
        let changed = fields(self).into_iter().zip(fields(new)).filter(|(old, new)| old != new);
        changed
            .map(|((name, old), (_, new))| match (old, new) {
                (Some(old), Some(new)) => format!("{name} {old} to {new}"),
                (None, new) => format!("{name} now {}", new.unwrap_or_default()),
                (Some(old), None) => format!("{name} no longer {old}"),
            })
            .collect()
    }

    /// "BRV/BAL", or nothing for a lot with no ports.
    pub fn route(&self) -> String {
        match [&self.load, &self.discharge].map(|port| port.as_deref().map(Port::short_code)) {
            [None, None] => String::new(),
            [load, discharge] => format!("{}/{}", load.unwrap_or("–"), discharge.unwrap_or("–")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Power {
    Combustion,
    Hybrid,
    Electric,
    Gas,
    Unpowered,
}

impl Power {
    pub const ALL: [Self; 5] = [Self::Combustion, Self::Hybrid, Self::Electric, Self::Gas, Self::Unpowered];

    pub fn name(self) -> &'static str {
        ["Combustion", "Hybrid", "Electric", "Gas", "Unpowered"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearances {
    pub cargo: Gaps,
    pub structure: Gaps,
    pub overhead: f64,
}

impl Default for Clearances {
    fn default() -> Self {
        let gaps = Gaps { front: 0.3, rear: 0.3, left: 0.1, right: 0.1 };
        Self { cargo: gaps, structure: gaps, overhead: 0.1 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClearanceOverrides {
    pub cargo: Option<Gaps>,
    pub structure: Option<Gaps>,
    pub overhead: Option<f64>,
}

impl ClearanceOverrides {
    pub fn over(self, base: Clearances) -> Clearances {
        Clearances {
            cargo: self.cargo.unwrap_or(base.cargo),
            structure: self.structure.unwrap_or(base.structure),
            overhead: self.overhead.unwrap_or(base.overhead),
        }
    }
}

impl From<Clearances> for ClearanceOverrides {
    fn from(all: Clearances) -> Self {
        Self { cargo: Some(all.cargo), structure: Some(all.structure), overhead: Some(all.overhead) }
    }
}

/// The gaps to other cargo that heavy units need for their lashings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeavyGaps {
    /// They are for units of more than so many tonnes.
    pub over: f64,
    pub cargo: Gaps,
}

impl Default for HeavyGaps {
    fn default() -> Self {
        Self { over: 6.0, cargo: Gaps { front: 0.5, rear: 0.5, left: 0.5, right: 0.5 } }
    }
}
