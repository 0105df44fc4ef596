// what: linear fog that ends before it begins
// expect-error: 5
// expect-text: beyond its 'near'
#version 3.7;
fog { analytic "linear" rgb 1 near 10 far 5 }
