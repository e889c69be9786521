/** What the products on one shelf have in common. Every brand is made up. */
export interface Shelf {
  brands: string[];
  /** Each with its amount relative to the first. */
  sizes: [label: string, amount: number][];
  /** Words that some names carry and that say nothing of the kind. */
  notes: string[];
  /** Turkish lira for the first size, unless the term gives its own. */
  price: number;
}

const DAIRY = 'Meraköy, Akçıngırak, Obabaşı, Yaylagün, Kırçiğdem, Ağılönü, Çobanyeli, Ak Güğüm';
const BUTCHER = 'Satırcızade, Közbaşı, Otlakçım, Bereketoba, Usta Nacak, Kırkağıl, Yamaçköy, Çiftbaşı';
const GROWER = 'Bostanyolu, Günbahçem, Çiyli Dal, Ovaküfe, Seherbağ, Tarlabaşım, Derebostan, Al Küfe';
const PANTRY = 'Ambarcık, Harmanyel, Kilerbaşı, Başakoba, Sinidolu, Taşdibek, Ninemsofra, Bol Kepçe';
const SWEETS = 'Çıtırdak, Kıtırım, Molacık, Hopurtu, Lokmalık, Teneffüsçü, Gevrekçe, Bir Tadım';
const DRINKS = 'Kayagöze, Serinoluk, Fokurtu, Buzçeşme, Yudumca, Köpürtü, Karlıgöze, Gür Oluk';
const CARE = 'Pırıltım, Akpakça, Duruten, Misköpük, Tertemizce, Ferahyel, İpekdokun, Ak Leğen';
const HOME = 'Evcikçe, Rafdolu, Kullanışlım, Tezgahım, Derlitop, Ocakyanı, Elaltı, Düz Çekmece';

function shelf(brands: string, sizes: string, notes: string, price: number): Shelf {
  const labels = sizes.split(', ');
  const amountOf = (label: string) =>
    (Number.parseFloat(label.replace(',', '.')) || 1) * (/ (kg|L)$/.test(label) ? 1000 : 1);
  return {
    brands: brands.split(', '),
    sizes: labels.map((label) => [label, amountOf(label) / amountOf(labels[0] ?? '')]),
    notes: notes.split(', '),
    price,
  };
}

export const SHELVES: Record<string, Shelf> = {
  tub: shelf(DAIRY, '500 g, 750 g, 1 kg, 1,5 kg', 'Kova, Ekonomik, Geleneksel', 50),
  milk: shelf(DAIRY, '200 ml, 500 ml, 1 L', 'Şişe, Kutu, Çiftlik', 22),
  cheese: shelf(DAIRY, '200 g, 350 g, 500 g, 700 g', 'Vakumlu, Geleneksel, Çiftlik', 80),
  eggs: shelf(BUTCHER, "6'lı, 10'lu, 15'li, 30'lu", 'Viyol, Günlük, Çiftlik', 42),
  meat: shelf(BUTCHER, '250 g, 400 g, 500 g, 1 kg', 'Vakumlu, Tabaklı, Yerli Üretim', 150),
  frozen: shelf(PANTRY, '300 g, 450 g, 1 kg', 'Donuk, Pratik, Aile Boyu', 70),
  bakery: shelf(PANTRY, '250 g, 400 g, 550 g', 'Paketli, Ev Tipi, Katkısız', 28),
  fresh: shelf(GROWER, '500 g, 1 kg, 2 kg', 'Paket, Seçme, İyi Tarım', 24),
  dry: shelf(PANTRY, '500 g, 1 kg, 2 kg, 2,5 kg', 'Yerli Üretim, Ekonomik, Yeni Mahsul', 30),
  can: shelf(PANTRY, '160 g, 220 g, 400 g', 'Teneke, Kolay Açılır, Katkısız', 36),
  jar: shelf(PANTRY, '300 g, 380 g, 650 g, 830 g', 'Cam, Katkısız, Ekonomik', 48),
  oil: shelf(GROWER, '500 ml, 1 L, 2 L, 5 L', 'Teneke, Pet, Yerli Üretim', 70),
  spice: shelf(PANTRY, '40 g, 75 g, 150 g', 'Poşet, Kilitli Paket, Ekonomik', 22),
  tea: shelf(GROWER, '100 g, 250 g, 500 g, 1 kg', 'Özel Harman, Kutu, Yeni Hasat', 50),
  nuts: shelf(GROWER, '100 g, 180 g, 400 g', 'Kilitli Paket, Yeni Mahsul, Seçme', 60),
  snack: shelf(SWEETS, '40 g, 65 g, 80 g, 120 g', 'Yeni, Klasik, Paket', 15),
  bottle: shelf(DRINKS, '200 ml, 250 ml, 330 ml', 'Cam Şişe, Şişe, Kutu', 16),
  drink: shelf(DRINKS, '330 ml, 500 ml, 1 L, 1,5 L', 'Pet Şişe, Cam Şişe, Yeni', 20),
  powder: shelf(CARE, '1,5 kg, 3 kg, 7 kg', 'Ekonomik, Dağ Esintisi, Yeni Formül', 90),
  clean: shelf(CARE, '750 ml, 1,5 L, 2,5 L', 'Ekonomik, Bahar Esintisi, Yeni Formül', 45),
  wash: shelf(CARE, '300 ml, 400 ml, 650 ml', 'Bitkisel, Yeni Formül, Aile Boyu', 65),
  soap: shelf(CARE, '90 g, 150 g, 200 g', 'El Yapımı, Bitkisel, Klasik', 25),
  tube: shelf(CARE, '50 ml, 75 ml, 100 ml', 'Tam Koruma, Yeni Formül, Hassas', 55),
  paper: shelf(CARE, "8'li, 12'li, 16'lı, 32'li", 'Ekonomik, Ekstra Yumuşak, Yeni', 70),
  sheets: shelf(HOME, "20'li, 50'li, 100'lü", 'Ekonomik, Dayanıklı, Yeni', 22),
  home: shelf(HOME, 'Beyaz, Gri, Mavi', 'Küçük Boy, Büyük Boy, Pratik', 180),
};
