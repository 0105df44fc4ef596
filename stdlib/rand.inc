// Random numbers, points and distributions. Stream is a value of seed().
// Names and values agree with POV-Ray 3.7's file of this name.

#ifndef (RAND_INC_TEMP)
#declare RAND_INC_TEMP = version;
#version 3.5;

#include "consts.inc"

#declare RdmA = seed(574647);
#declare RdmB = seed(324879);
#declare RdmC = seed(296735);
#declare RdmD = seed(978452);

// Uniform.

#macro SRand(Stream) (2 * rand(Stream) - 1) #end
#macro RRand(Low, High, Stream) (Low + (High - Low) * rand(Stream)) #end
#macro VRand(Stream) <rand(Stream), rand(Stream), rand(Stream)> #end
#macro VRand_In_Box(Low, High, Stream) (Low + (High - Low) * VRand(Stream)) #end

#macro VRand_On_Sphere(Stream)
  #local Turn = 2 * pi * rand(Stream);
  #local Rise = 2 * rand(Stream) - 1;
  #local Ring = sqrt(1 - Rise * Rise);
  <Ring * cos(Turn), Ring * sin(Turn), Rise>
#end

#macro VRand_In_Sphere(Stream)
  #local Reach = pow(rand(Stream), 1 / 3);
  (Reach * VRand_On_Sphere(Stream))
#end

// Gives up after 1000 points of the bounding box, and returns the last.
#macro VRand_In_Obj(Body, Stream)
  #local Tries = 1;
  #local Point = VRand_In_Box(min_extent(Body), max_extent(Body), Stream);
  #while (!inside(Body, Point) & Tries < 1000)
    #local Tries = Tries + 1;
    #local Point = VRand_In_Box(min_extent(Body), max_extent(Body), Stream);
  #end
  (Point)
#end

// Continuous.

#macro Rand_Cauchy(Mu, Sigma, Stream) (Mu + Sigma * tan(pi * (rand(Stream) - 0.5))) #end
#macro Rand_Exp(Lambda, Stream) (-ln(rand(Stream)) / Lambda) #end
#macro Rand_Pareto(Alpha, Stream) pow(rand(Stream), -1 / Alpha) #end
#macro Rand_Weibull(Alpha, Beta, Stream) (Alpha * pow(-ln(rand(Stream)), 1 / Beta)) #end

// The ratio of uniforms, of Kinderman and Monahan.
#macro Rand_Normal(Mu, Sigma, Stream)
  #local Accepted = false;
  #while (!Accepted)
    #local Below = rand(Stream);
    #local Ratio = sqrt(8 / exp(1)) * (rand(Stream) - 0.5) / Below;
    #local Accepted = (Ratio * Ratio / 4 < -ln(Below));
  #end
  (Mu + Sigma * Ratio)
#end

// Box and Muller's method gives two values; Gauss_Next keeps the second.
#declare Gauss_Next = false;

#macro Rand_Gauss(Mu, Sigma, Stream)
  #local Deviate = Gauss_Next;
  #declare Gauss_Next = false;
  #if (!Deviate)
    #local Turn = 2 * pi * rand(Stream);
    #local Reach = sqrt(-2 * ln(1 - rand(Stream)));
    #local Deviate = Reach * cos(Turn);
    #declare Gauss_Next = Reach * sin(Turn);
  #end
  (Mu + Sigma * Deviate)
#end

#macro Rand_Lognormal(Mu, Sigma, Stream) exp(Rand_Gauss(Mu, Sigma, Stream)) #end

// One trial for a gamma variate of shape below 1 (Ahrens and Dieter); negative if it is rejected.
#macro Try_Small_Gamma_(Alpha, Stream)
  #local Bound = 1 + Alpha / exp(1);
  #local Pick = Bound * rand(Stream);
  #if (Pick <= 1)
    #local Value = pow(Pick, 1 / Alpha);
    #local Chance = exp(-Value);
  #else
    #local Value = -ln((Bound - Pick) / Alpha);
    #local Chance = pow(Value, Alpha - 1);
  #end
  (rand(Stream) <= Chance ? Value : -1)
#end

// The same for a shape above 1 (Cheng).
#macro Try_Large_Gamma_(Alpha, Stream)
  #local Root = sqrt(2 * Alpha - 1);
  #local First = rand(Stream);
  #local Second = rand(Stream);
  #local Logit = ln(First / (1 - First)) / Root;
  #local Value = Alpha * exp(Logit);
  (Alpha - ln(4) + (Alpha + Root) * Logit - Value >= ln(First * First * Second) ? Value : -1)
#end

#macro Rand_Gamma(Alpha, Beta, Stream)
  #if (Alpha <= 0 | Beta <= 0) #error "Rand_Gamma needs a shape and a scale above 0" #end
  #local Variate = -1;
  #while (Variate < 0)
    #if (Alpha = 1)
      #local Variate = Rand_Exp(1, Stream);
    #elseif (Alpha < 1)
      #local Variate = Try_Small_Gamma_(Alpha, Stream);
    #else
      #local Variate = Try_Large_Gamma_(Alpha, Stream);
    #end
  #end
  (Beta * Variate)
#end

#macro Rand_Beta(Alpha, Beta, Stream)
  #local Share = Rand_Gamma(Alpha, 1, Stream);
  (Share / (Share + Rand_Gamma(Beta, 1, Stream)))
#end

// As in POV-Ray, this has the right mean, but the shape of four degrees of freedom.
#macro Rand_Chi_Square(Freedom, Stream) Rand_Gamma(2, int(Freedom) / 2, Stream) #end

#macro Rand_Student(Freedom, Stream)
  (Rand_Gauss(0, 1, Stream) / sqrt(Rand_Chi_Square(Freedom, Stream) / Freedom))
#end

// As in POV-Ray, each part is multiplied by its degrees of freedom, not divided.
#macro Rand_F_Dist(Upper, Lower, Stream)
  (Lower * Rand_Chi_Square(Lower, Stream) / (Upper * Rand_Chi_Square(Upper, Stream)))
#end

// The sum of exponential variates, each of mean Mu.
#macro Rand_Erlang(Mu, Stages, Stream)
  #local Total = 0;
  #for (Stage, 1, Stages)
    #local Total = Total - ln(rand(Stream));
  #end
  (Mu * Total)
#end

#macro Rand_Triangle(Low, High, Peak, Stream)
  #local Pick = rand(Stream);
  #if (Pick * (High - Low) <= Peak - Low)
    #local Value = Low + sqrt(Pick * (High - Low) * (Peak - Low));
  #else
    #local Value = High - sqrt((1 - Pick) * (High - Low) * (High - Peak));
  #end
  (Value)
#end

// The spline's y, from 0 to 1, is the chance of each value from 0 to 1.
#macro Rand_Spline(Chances, Stream)
  #local Value = rand(Stream);
  #while (Chances(Value).y < rand(Stream))
    #local Value = rand(Stream);
  #end
  (Value)
#end

// Discrete.

#macro Rand_Bernoulli(Chance, Stream) (rand(Stream) <= Chance) #end
#macro Prob(Chance, Stream) Rand_Bernoulli(Chance, Stream) #end
#macro Rand_Geo(Chance, Stream) floor(ln(rand(Stream)) / ln(1 - Chance)) #end

#macro Rand_Binomial(Trials, Chance, Stream)
  #local Successes = 0;
  #for (Trial, 1, Trials)
    #local Successes = Successes + Rand_Bernoulli(Chance, Stream);
  #end
  (Successes)
#end

// As in POV-Ray, the count starts at 1.
#macro Rand_Poisson(Mu, Stream)
  #local Events = 1;
  #local Waited = Rand_Exp(1, Stream);
  #while (Waited < Mu)
    #local Events = Events + 1;
    #local Waited = Waited + Rand_Exp(1, Stream);
  #end
  (Events)
#end

#version RAND_INC_TEMP;
#end
