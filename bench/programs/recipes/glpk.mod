/* Plans production: each product draws on a few of many resources. */

set RESOURCES := 1..700;
set PRODUCTS := 1..1400;
set USES := {r in RESOURCES, p in PRODUCTS: Uniform01() < 0.02};

param need{USES} := Uniform(1, 10);
param stock{RESOURCES} := Uniform(500, 1000);
param margin{PRODUCTS} := Uniform(1, 20);

var made{PRODUCTS} >= 0;

maximize profit: sum{p in PRODUCTS} margin[p] * made[p];
subject to supply{r in RESOURCES}: sum{(r, p) in USES} need[r, p] * made[p] <= stock[r];

end;
