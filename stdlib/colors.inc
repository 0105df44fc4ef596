// Named colours, and conversions between RGB and the spaces of hue.
// Names and values agree with POV-Ray 3.7's file of this name.

#ifndef (Colors_Inc_Temp)
#declare Colors_Inc_Temp = version;
#version 3.5;

#declare Black = rgb 0;
#declare White = rgb 1;
#declare Clear = rgbf 1;
#declare Red = rgb <1, 0, 0>;
#declare Green = rgb <0, 1, 0>;
#declare Blue = rgb <0, 0, 1>;
#declare Cyan = rgb <0, 1, 1>;
#declare Magenta = rgb <1, 0, 1>;
#declare Yellow = rgb <1, 1, 0>;

#declare DimGray = rgb 0.329412;
#declare DimGrey = rgb 0.329412;
#declare Gray = rgb 0.752941;
#declare Gray05 = rgb 0.05;
#declare Gray10 = rgb 0.1;
#declare Gray15 = rgb 0.15;
#declare Gray20 = rgb 0.2;
#declare Gray25 = rgb 0.25;
#declare Gray30 = rgb 0.3;
#declare Gray35 = rgb 0.35;
#declare Gray40 = rgb 0.4;
#declare Gray45 = rgb 0.45;
#declare Gray50 = rgb 0.5;
#declare Gray55 = rgb 0.55;
#declare Gray60 = rgb 0.6;
#declare Gray65 = rgb 0.65;
#declare Gray70 = rgb 0.7;
#declare Gray75 = rgb 0.75;
#declare Gray80 = rgb 0.8;
#declare Gray85 = rgb 0.85;
#declare Gray90 = rgb 0.9;
#declare Gray95 = rgb 0.95;
#declare Grey = rgb 0.752941;
#declare LightGray = rgb 0.658824;
#declare LightGrey = rgb 0.658824;
#declare VLightGray = rgb 0.8;
#declare VLightGrey = rgb 0.8;

#declare Aquamarine = rgb <0.439216, 0.858824, 0.576471>;
#declare BakersChoc = rgb <0.36, 0.2, 0.09>;
#declare BlueViolet = rgb <0.62352, 0.372549, 0.623529>;
#declare Brass = rgb <0.71, 0.65, 0.26>;
#declare BrightGold = rgb <0.85, 0.85, 0.1>;
#declare Bronze = rgb <0.55, 0.47, 0.14>;
#declare Bronze2 = rgb <0.65, 0.49, 0.24>;
#declare Brown = rgb <0.647059, 0.164706, 0.164706>;
#declare CadetBlue = rgb <0.372549, 0.623529, 0.623529>;
#declare CoolCopper = rgb <0.85, 0.53, 0.1>;
#declare Copper = rgb <0.72, 0.45, 0.2>;
#declare Coral = rgb <1, 0.498039, 0>;
#declare CornflowerBlue = rgb <0.258824, 0.258824, 0.435294>;
#declare DarkBrown = rgb <0.36, 0.25, 0.2>;
#declare DarkGreen = rgb <0.184314, 0.309804, 0.184314>;
#declare DarkOliveGreen = rgb <0.309804, 0.309804, 0.184314>;
#declare DarkOrchid = rgb <0.6, 0.196078, 0.8>;
#declare DarkPurple = rgb <0.53, 0.12, 0.47>;
#declare DarkSlateBlue = rgb <0.119608, 0.137255, 0.556863>;
#declare DarkSlateGray = rgb <0.184314, 0.309804, 0.309804>;
#declare DarkSlateGrey = rgb <0.184314, 0.309804, 0.309804>;
#declare DarkTan = rgb <0.59, 0.41, 0.31>;
#declare DarkTurquoise = rgb <0.439216, 0.576471, 0.858824>;
#declare DarkWood = rgb <0.52, 0.37, 0.26>;
#declare DkGreenCopper = rgb <0.29, 0.46, 0.43>;
#declare DustyRose = rgb <0.52, 0.39, 0.39>;
#declare Feldspar = rgb <0.82, 0.57, 0.46>;
#declare Firebrick = rgb <0.556863, 0.137255, 0.137255>;
#declare Flesh = rgb <0.96, 0.8, 0.69>;
#declare ForestGreen = rgb <0.137255, 0.556863, 0.137255>;
#declare Gold = rgb <0.8, 0.498039, 0.196078>;
#declare Goldenrod = rgb <0.858824, 0.858824, 0.439216>;
#declare GreenCopper = rgb <0.32, 0.49, 0.46>;
#declare GreenYellow = rgb <0.576471, 0.858824, 0.439216>;
#declare HuntersGreen = rgb <0.13, 0.37, 0.31>;
#declare IndianRed = rgb <0.309804, 0.184314, 0.184314>;
#declare Khaki = rgb <0.623529, 0.623529, 0.372549>;
#declare LightBlue = rgb <0.74902, 0.847059, 0.847059>;
#declare LightSteelBlue = rgb <0.560784, 0.560784, 0.737255>;
#declare LightWood = rgb <0.91, 0.76, 0.65>;
#declare Light_Purple = rgb <0.87, 0.58, 0.98>;
#declare LimeGreen = rgb <0.196078, 0.8, 0.196078>;
#declare MandarinOrange = rgb <0.89, 0.47, 0.2>;
#declare Maroon = rgb <0.556863, 0.137255, 0.419608>;
#declare Med_Purple = rgb <0.73, 0.16, 0.96>;
#declare MediumAquamarine = rgb <0.196078, 0.8, 0.6>;
#declare MediumBlue = rgb <0.196078, 0.196078, 0.8>;
#declare MediumForestGreen = rgb <0.419608, 0.556863, 0.137255>;
#declare MediumGoldenrod = rgb <0.917647, 0.917647, 0.678431>;
#declare MediumOrchid = rgb <0.576471, 0.439216, 0.858824>;
#declare MediumSeaGreen = rgb <0.258824, 0.435294, 0.258824>;
#declare MediumSlateBlue = rgb <0.498039, 0, 1>;
#declare MediumSpringGreen = rgb <0.498039, 1, 0>;
#declare MediumTurquoise = rgb <0.439216, 0.858824, 0.858824>;
#declare MediumVioletRed = rgb <0.858824, 0.439216, 0.576471>;
#declare MediumWood = rgb <0.65, 0.5, 0.39>;
#declare Mica = rgb 0;
#declare MidnightBlue = rgb <0.184314, 0.184314, 0.309804>;
#declare Navy = rgb <0.137255, 0.137255, 0.556863>;
#declare NavyBlue = rgb <0.137255, 0.137255, 0.556863>;
#declare NeonBlue = rgb <0.3, 0.3, 1>;
#declare NeonPink = rgb <1, 0.43, 0.78>;
#declare NewMidnightBlue = rgb <0, 0, 0.61>;
#declare NewTan = rgb <0.92, 0.78, 0.62>;
#declare OldGold = rgb <0.81, 0.71, 0.23>;
#declare Orange = rgb <1, 0.5, 0>;
#declare OrangeRed = rgb <1, 0.25, 0>;
#declare Orchid = rgb <0.858824, 0.439216, 0.858824>;
#declare PaleGreen = rgb <0.560784, 0.737255, 0.560784>;
#declare Pink = rgb <0.737255, 0.560784, 0.560784>;
#declare Plum = rgb <0.917647, 0.678431, 0.917647>;
#declare Quartz = rgb <0.85, 0.85, 0.95>;
#declare RichBlue = rgb <0.35, 0.35, 0.67>;
#declare Salmon = rgb <0.435294, 0.258824, 0.258824>;
#declare Scarlet = rgb <0.55, 0.09, 0.09>;
#declare SeaGreen = rgb <0.137255, 0.556863, 0.419608>;
#declare SemiSweetChoc = rgb <0.42, 0.26, 0.15>;
#declare Sienna = rgb <0.556863, 0.419608, 0.137255>;
#declare Silver = rgb <0.9, 0.91, 0.98>;
#declare SkyBlue = rgb <0.196078, 0.6, 0.8>;
#declare SlateBlue = rgb <0, 0.498039, 1>;
#declare SpicyPink = rgb <1, 0.11, 0.68>;
#declare SpringGreen = rgb <0, 1, 0.498039>;
#declare SteelBlue = rgb <0.137255, 0.419608, 0.556863>;
#declare SummerSky = rgb <0.22, 0.69, 0.87>;
#declare Tan = rgb <0.858824, 0.576471, 0.439216>;
#declare Thistle = rgb <0.847059, 0.74902, 0.847059>;
#declare Turquoise = rgb <0.678431, 0.917647, 0.917647>;
#declare VeryDarkBrown = rgb <0.35, 0.16, 0.14>;
#declare Very_Light_Purple = rgb <0.94, 0.81, 0.99>;
#declare Violet = rgb <0.309804, 0.184314, 0.309804>;
#declare VioletRed = rgb <0.8, 0.196078, 0.6>;
#declare Wheat = rgb <0.847059, 0.847059, 0.74902>;
#declare YellowGreen = rgb <0.6, 0.8, 0.196078>;

// Hues are in degrees. Filter and transmit pass through every conversion.

// The purest colour of a hue.
#macro CH2RGB(Hue)
  #local Sextant = mod(mod(Hue, 360) + 360, 360) / 60;
  <min(1, max(0, abs(Sextant - 3) - 1)),
   min(1, max(0, 2 - abs(Sextant - 2))),
   min(1, max(0, 2 - abs(Sextant - 4)))>
#end

// The hue, from -60 to 300, of a colour with that largest component and that span from its least.
#macro CRGB2H(Source, Peak, Span)
  #local Given = color Source;
  #if (Span <= 0)
    #local Sextant = 0;
  #elseif (Given.red = Peak)
    #local Sextant = (Given.green - Given.blue) / Span;
  #elseif (Given.green = Peak)
    #local Sextant = 2 + (Given.blue - Given.red) / Span;
  #else
    #local Sextant = 4 + (Given.red - Given.green) / Span;
  #end
  (60 * Sextant)
#end

#macro CHSL2RGB(Source)
  #local Given = color Source;
  #local Chroma = Given.green * (1 - abs(2 * Given.blue - 1));
  #local Mixed = Given.blue + Chroma * (CH2RGB(Given.red) - 0.5);
  <Mixed.x, Mixed.y, Mixed.z, Given.filter, Given.transmit>
#end

#macro CHSV2RGB(Source)
  #local Given = color Source;
  #local Mixed = Given.blue * (1 + Given.green * (CH2RGB(Given.red) - 1));
  <Mixed.x, Mixed.y, Mixed.z, Given.filter, Given.transmit>
#end

#macro CRGB2HSL(Source)
  #local Given = color Source;
  #local Peak = max(Given.red, Given.green, Given.blue);
  #local Span = Peak - min(Given.red, Given.green, Given.blue);
  #local Lightness = Peak - Span / 2;
  #local Room = 1 - abs(2 * Lightness - 1);
  #local Hue = CRGB2H(Given, Peak, Span);
  #local Saturation = 0;
  #if (Room > 0) #local Saturation = Span / Room; #end
  <Hue, Saturation, Lightness, Given.filter, Given.transmit>
#end

#macro CRGB2HSV(Source)
  #local Given = color Source;
  #local Peak = max(Given.red, Given.green, Given.blue);
  #local Span = Peak - min(Given.red, Given.green, Given.blue);
  #local Hue = CRGB2H(Given, Peak, Span);
  #local Saturation = 0;
  #if (Peak != 0) #local Saturation = Span / Peak; #end
  <Hue, Saturation, Peak, Given.filter, Given.transmit>
#end

#version Colors_Inc_Temp;
#end
