//! Stable sorting by a number. All uses share one sort, as each copy adds some 8 kB to the library.

/// The positions of `keys` from the least to the greatest. Ties keep their order.
pub fn order(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}

/// `items` from the least `key` to the greatest. Ties keep their order.
pub fn sorted_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let (keys, mut items): (Vec<f64>, Vec<Option<T>>) =
        items.into_iter().map(|item| (key(&item), Some(item))).unzip();
    order(&keys).into_iter().filter_map(|position| items[position].take()).collect()
}
