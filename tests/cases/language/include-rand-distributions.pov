// what: each distribution of rand.inc: two draws, and where the stream stands after thirty
// tolerance: 5e-5
#version 3.7;
global_settings { assumed_gamma 1 }
#include "rand.inc"
#declare Ob=sphere{<1,2,3>,.5 scale <1,2,1>}
#declare Sp=spline{natural_spline 0,<0,.2,0> .3,<1,.9,2> .7,<3,.1,2> 1,<2,.5,5>}
#macro Show(Label, Shown) #debug concat(Label, ": ", vstr(5, Shown, " ", 0, 6), "\n") #end
#declare R = seed(42);
Show("VRand_On_Sphere", (VRand_On_Sphere(R)))
Show("again", (VRand_On_Sphere(R)))
#for (I, 3, 30) #declare Drawn = (VRand_On_Sphere(R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("VRand_In_Sphere", (VRand_In_Sphere(R)))
Show("again", (VRand_In_Sphere(R)))
#for (I, 3, 30) #declare Drawn = (VRand_In_Sphere(R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("VRand_In_Obj", (VRand_In_Obj(Ob,R)))
Show("again", (VRand_In_Obj(Ob,R)))
#for (I, 3, 30) #declare Drawn = (VRand_In_Obj(Ob,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Cauchy", (Rand_Cauchy(1,2,R)))
Show("again", (Rand_Cauchy(1,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Cauchy(1,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Normal", (Rand_Normal(1,2,R)))
Show("again", (Rand_Normal(1,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Normal(1,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Gauss", (Rand_Gauss(1,2,R)))
Show("again", (Rand_Gauss(1,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Gauss(1,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Student", (Rand_Student(3,R)))
Show("again", (Rand_Student(3,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Student(3,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Spline", (Rand_Spline(Sp,R)))
Show("again", (Rand_Spline(Sp,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Spline(Sp,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Gamma", (Rand_Gamma(.7,2,R)))
Show("again", (Rand_Gamma(.7,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Gamma(.7,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Gamma", (Rand_Gamma(1,2,R)))
Show("again", (Rand_Gamma(1,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Gamma(1,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Gamma", (Rand_Gamma(3,2,R)))
Show("again", (Rand_Gamma(3,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Gamma(3,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Beta", (Rand_Beta(2,3,R)))
Show("again", (Rand_Beta(2,3,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Beta(2,3,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Chi_Square", (Rand_Chi_Square(5,R)))
Show("again", (Rand_Chi_Square(5,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Chi_Square(5,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_F_Dist", (Rand_F_Dist(3,5,R)))
Show("again", (Rand_F_Dist(3,5,R)))
#for (I, 3, 30) #declare Drawn = (Rand_F_Dist(3,5,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Triangle", (Rand_Triangle(1,5,2,R)))
Show("again", (Rand_Triangle(1,5,2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Triangle(1,5,2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Erlang", (Rand_Erlang(2,3,R)))
Show("again", (Rand_Erlang(2,3,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Erlang(2,3,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Exp", (Rand_Exp(2,R)))
Show("again", (Rand_Exp(2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Exp(2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Lognormal", (Rand_Lognormal(.1,.5,R)))
Show("again", (Rand_Lognormal(.1,.5,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Lognormal(.1,.5,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Pareto", (Rand_Pareto(2,R)))
Show("again", (Rand_Pareto(2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Pareto(2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Weibull", (Rand_Weibull(2,3,R)))
Show("again", (Rand_Weibull(2,3,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Weibull(2,3,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Bernoulli", (Rand_Bernoulli(.4,R)))
Show("again", (Rand_Bernoulli(.4,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Bernoulli(.4,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Binomial", (Rand_Binomial(9,.4,R)))
Show("again", (Rand_Binomial(9,.4,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Binomial(9,.4,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Geo", (Rand_Geo(.2,R)))
Show("again", (Rand_Geo(.2,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Geo(.2,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;

#declare R = seed(42);
Show("Rand_Poisson", (Rand_Poisson(4,R)))
Show("again", (Rand_Poisson(4,R)))
#for (I, 3, 30) #declare Drawn = (Rand_Poisson(4,R)); #end
Show("stream", rand(R))
#declare Gauss_Next = 0;
