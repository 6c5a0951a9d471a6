//! Reads the lists that R's `method_*()` functions make.

use boutwise_core::bouts::adaptive::{Level, Structure};
use boutwise_core::bouts::{Curve, DynamicMethod, LeastSquares, MaximumLikelihood, Method, Rule};
use boutwise_core::mixture::dynamic::Variant;
use boutwise_core::mixture::{Family, Mixture, Refractory};
use extendr_api::prelude::*;

use crate::fields::Fields;

/// Enough to label and predict, which need no structure of the adaptive method.
pub fn read_method(settings: &Fields) -> Method {
    method(settings).expect("a list made by a method_*() function")
}

/// The method that fits each behaviour. Only the adaptive method tells them apart.
pub fn read_for_fitting(settings: &Fields) -> Vec<Method> {
    match read_method(settings) {
        Method::Adaptive(_) => {
            let choices = settings.list("choices");
            Fields::each(&choices).map(|choice| Method::Adaptive(structure(&choice))).collect()
        }
        method => vec![method],
    }
}

fn method(settings: &Fields) -> Option<Method> {
    let families: Option<Vec<Family>> =
        settings.texts("families").iter().map(|name| Family::from_name(name)).collect();
    let (families, within) = (families?, settings.count("level"));
    let refractory = settings.number("refractory").map_or(Refractory::Estimated, Refractory::Fixed);
    let rule = if settings.text("rule") == "survivor" { Rule::Survivor } else { Rule::Density };
    let least_squares = |curve: Curve| {
        Method::LeastSquares(LeastSquares { curve, components: families.len(), within, rule })
    };
    Some(match settings.text("engine") {
        "changepoint" => Method::ChangePoint { criterion: settings.number("criterion")? },
        "threshold" => Method::Threshold {
            criterion: settings.number("criterion")?,
            least_events: settings.count("min_events")?,
        },
        "survivor" => least_squares(Curve::Survivor {
            subtract_shortest: settings.flag("subtract_shortest"),
            trim: settings.number("trim")?,
        }),
        "binned" => least_squares(Curve::Frequency { bin_width: settings.number("bin_width")? }),
        "likelihood" => {
            Method::MaximumLikelihood(MaximumLikelihood { families, refractory, within, rule })
        }
        "dynamic" => {
            let rules = settings.get("variant")?.get_attrib("rules")?;
            let variants = Variant::from_numbers(rules.as_real_slice()?);
            Method::Dynamic(DynamicMethod { variants, refractory })
        }
        "adaptive" => Method::Adaptive(None),
        _ => return None,
    })
}

/// `None` if no structure has been chosen.
fn structure(settings: &Fields) -> Option<Structure> {
    let starts = |name| -> Option<Vec<Mixture>> {
        let starts = settings.list(name);
        starts.values().map(|start| Mixture::from_numbers(start.as_real_slice()?)).collect()
    };
    // Context was judged at the default level, and says nothing about the others.
    let at_default = settings.count("level") == settings.count("default_level");
    let level = |name| settings.doubles(name).get(settings.count("level")? - 1).copied();
    Some(Structure {
        starts: starts("starts")?,
        adjusted_starts: starts("adjusted_starts").filter(|_| at_default).unwrap_or_default(),
        refractory: settings.flag("refractory"),
        tempo: settings.number("tempo")?,
        bouts_expected: settings.flag("bouts_expected"),
        level: Level {
            centre: level("centre")?,
            log_odds: level("log_odds")?,
            range: (level("lower")?, level("upper")?),
        },
    })
}
